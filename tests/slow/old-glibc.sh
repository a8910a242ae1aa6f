#!/usr/bin/env bash
# Watches real programs on glibc 2.17: conda-forge's copy of CentOS 7's, with its bash, make and
# Python. Needs micromamba and bubblewrap, on x86-64.
# Usage: tests/slow/old-glibc.sh build/release/underpin
# shellcheck source=../e2e/lib.sh disable=SC2016
source "$(dirname "$0")/../e2e/lib.sh"
need_program micromamba
need_program bwrap

old=$scratch/old
CONDA_OVERRIDE_GLIBC=2.17 micromamba create --yes --quiet --prefix "$old" --channel conda-forge \
  sysroot_linux-64=2.17 bash make python=3.9 >/dev/null

inside() {
  bwrap --unshare-pid --ro-bind "$old/x86_64-conda-linux-gnu/sysroot/lib64" /lib64 --bind "$scratch" "$scratch" \
    --symlink "$old/bin/bash" /bin/sh --proc /proc --dev /dev \
    --setenv PATH "$scratch/bin:$old/bin:/usr/bin" "$@"
}

expect 0 inside underpin run -- python3 -c 'import os; print(os.confstr("CS_GNU_LIBC_VERSION"), os.getenv("LD_PRELOAD"))'
same "$(cat "$stdout" "$stderr")" 'glibc 2.17 None'

printf 'all:\n\t@command -v fastasm || python3 -c "exit(\\"error: FastASM is required\\")"\n' >Makefile
expect 2 inside underpin run --json -- bash -c 'make; exit'
first_finding missing-tool fastasm
says 'looked for fastasm in 3 folders'
