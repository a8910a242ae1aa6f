#!/usr/bin/env bash
# A failed build is explained, a bad manifest or archive is refused, and none leaves an entry.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../sources.sh
source "$repository/tests/e2e/sources.sh"

refused() {
  expect 2 underpin sync
  says "$1"
  same "$(entries)" 0
}
only() {
  new_manifest
  depend "$@"
}

refused 'there is no underpin.toml'
make_project one
make_project two
only one make 'depends = ["two"]'
refused 'which is not listed'
depend two make 'depends = ["one"]'
refused 'cycle: one -> two -> one'
only one make 'optoins = []'
refused 'underpin.toml:8: optoins'
only one scons
refused 'autotools, cmake, meson'
only one make 'patches = ["absent.patch"]'
refused absent.patch
only one cmake
refused 'they look like build = "make"'

python3 - "$site" <<'END'
import sys, tarfile
for name, member, target in [("dots", "top/../../out", ""), ("link", "top/up", "../../.."),
                             ("absolute", "top/home", sys.argv[1])]:
    with tarfile.open(f"{sys.argv[1]}/{name}.tar.gz", "w:gz") as archive:
        entry = tarfile.TarInfo(member)
        entry.type, entry.linkname = tarfile.SYMTYPE if target else tarfile.REGTYPE, target
        archive.addfile(entry)
END
for name in dots link absolute; do
  only $name header-only
  refused 'in the archive points outside it'
done
same "$(find "$scratch" -name out)" ""

upstream_file one/one.c <<<'#include <absent_dependency.h>'
pack one
only one make
expect 1 underpin sync --json
first_finding missing-header absent_dependency.h
grep -q 'fatal error' "$(jq --raw-output '.dependencies[0].log' "$stdout")"

printf -- '--- a/two.c\n+++ b/two.c\n@@ -1 +1 @@\n-old\n+new\n' >stale.patch
only two make 'patches = ["stale.patch"]'
expect 1 underpin sync --json
first_finding patch-failed stale.patch

upstream_file snapshot/configure.ac <<<'AC_INIT([snapshot], [1.0])'
pack snapshot
only snapshot autotools
expect 1 underpin sync --json
first_finding archive-not-bootstrapped snapshot
only snapshot autotools 'bootstrap = ["absent-generator"]'
expect 1 underpin sync --json
first_finding missing-tool absent-generator
same "$(entries)" 0

only two make 'libraries = ["too"]'
expect 1 underpin sync --json
first_finding missing-link-library too
says libtwo.so
