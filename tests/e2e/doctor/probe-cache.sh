#!/usr/bin/env bash
# A compile that worked is not repeated until the compiler changes; a failure is never remembered.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

# compiler FLAGS: a c++ that counts its compiles.
compiler() {
  make_script "$scratch/bin/c++" "[ \"\$1\" = --version ] || echo >>'$scratch/compiles'
    exec /usr/bin/g++ $1 \"\$@\""
}
compiles() { same "$(wc -l <"$scratch/compiles")" "$1"; }

skip_compile_probes
compiler ''
expect 0 underpin doctor
expect 0 underpin doctor
compiles 1

compiler '-include absent.h'
expect 1 underpin doctor --json
finds error missing-header 'cannot build a small C++ program'
rm "$scratch/compiles"
expect 1 underpin doctor
test -s "$scratch/compiles"

rm "$scratch/compiles"
compiler ''
expect 0 underpin doctor
compiles 1
truncate --size 3 ~/.cache/underpin/probes/v1/*
expect 0 underpin doctor
says "$(gcc -dumpfullversion) at /usr/bin/gcc"
compiles 2

CXX=/opt/gone/g++ expect 1 underpin doctor --json
finds error missing-tool '/opt/gone/g++ cannot build'
