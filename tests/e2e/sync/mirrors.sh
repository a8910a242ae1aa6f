#!/usr/bin/env bash
# A bad mirror is passed over, a wrong hash is never accepted, and the message says what came.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../sources.sh
source "$repository/tests/e2e/sources.sh"

serve_site
seq 20000 | upstream_file data/data.h
pack data
wanted=$(hash_of data.tar.gz)
head -c 9000 "$site/data.tar.gz" >"$site/cut.tar.gz"
head -c -4 "$site/data.tar.gz" >"$site/barely-cut.tar.gz"
echo '<!DOCTYPE html><html><title>Sign in</title></html>' >"$site/page.tar.gz"
: >"$site/empty.tar.gz"
upstream_file changed/data.h <<<'other'
pack changed

mirrors() {
  new_manifest
  printf '[[dependency]]\nname = "data"\nversion = "1"\nbuild = "header-only"\n' >>underpin.toml
  for name; do
    printf '[[dependency.mirrors]]\nurl = "%s"\nsha256 = "%s"\n' \
      "$address/$name.tar.gz?token=hush" "$wanted" >>underpin.toml
  done
}
fails_with() {
  mirrors "$1"
  expect 1 underpin sync --json
  json '.findings[0].code' "$2"
  says "$3"
  never_says hush
  same "$(entries)" 0
}
fails_with absent download-failed 404
fails_with cut download-failed 'truncated'
fails_with barely-cut download-failed 'truncated'
fails_with page download-failed 'HTML page'
fails_with empty download-failed 'it is empty'
fails_with changed checksum-mismatch 'content has changed'

mirrors data
expect 1 underpin sync --offline
says 'was not tried'
! grep -q 'GET /data' "$scratch/server.log" || fail "an offline sync used the network"

mkdir archives
cp "$site/cut.tar.gz" archives/data.tar.gz
expect 1 underpin sync --offline --archives archives
says 'archives/data.tar.gz: it is truncated'
cp "$site/data.tar.gz" archives/renamed_1.orig.tar.gz
expect 0 env UNDERPIN_OFFLINE=1 UNDERPIN_ARCHIVES=archives underpin sync

rm -r "$store"
mirrors absent page changed data
expect 0 underpin sync --fetch-only
says 'skipping'
same "$(entries)" 0
expect 0 underpin sync --offline
cmp "$store"/entries/data-*/include/data.h "$upstream/data/data.h"

# What is kept in the store is verified again before use.
rm -r "$store/entries"
echo damage >>"$store/sources/$wanted"
expect 1 underpin sync --offline
expect 0 underpin sync
