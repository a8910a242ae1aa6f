#!/usr/bin/env bash
# A name from a log reaches no shell, and a package manager only hears names from its own index.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

make_widget_debs
need_program micromamba
for program in apt-get apt-cache micromamba curl; do
  real=$(realpath "$(command -v "$program")")
  rm -f "$scratch/bin/$program"
  printf '#!/bin/sh\necho "$*" >>%s\nexec %s "$@"\n' "$scratch/calls" "$real" >"$scratch/bin/$program"
  chmod +x "$scratch/bin/$program"
done

# shellcheck disable=SC2016 # these must stay text
names=(--MARK -oMARK=1 'x;touch${IFS}MARK' '$(>MARK)' '`>MARK`' 'MARK::gsl')
for name in "${names[@]}"; do
  for line in "bash: line 1: $name: command not found" \
    "a.c:1:10: fatal error: $name/widget.h: No such file or directory" \
    "a.c:1:10: fatal error: gflags/$name: No such file or directory" \
    "/usr/bin/ld: cannot find -l$name: No such file or directory" \
    "app: error while loading shared libraries: libicuuc.so.70$name: cannot open shared object file: No such file or directory"; do
    echo "$line" >log
    expect 1 underpin fix --yes --json -- sh -c 'cat log; exit 1'
    json '[.findings[].remedies[].command | select(test(" -+o?MARK"))]' '[]'
  done
  underpin provides -- "libgsl.so.$name" >/dev/null 2>&1 || true
done

grep -q '^-qq .* update ' "$scratch/calls" || fail "apt was never asked"
grep -q ' conda-forge icu' "$scratch/calls" || fail "conda-forge was never asked"
same "$(grep MARK "$scratch/calls")" ""
same "$(find "$scratch" -name MARK)" ""
