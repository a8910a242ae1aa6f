#!/usr/bin/env bash
# Where libraries are missing, the build names them all, and what to install, before it compiles.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

need_program cmake
mkdir nothing
expect 1 cmake -S "$repository" -B build -DUNDERPIN_TESTS=OFF -DCMAKE_FIND_ROOT_PATH="$PWD/nothing" \
  -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER
grep -q 'cannot find CLI/CLI.hpp, .*, libacl.a' "$stderr" || fail 'the files are not on one line'
grep -q 'apt-get install .* libcli11-dev ' "$stderr" || fail 'no command installs them'
