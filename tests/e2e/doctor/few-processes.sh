#!/usr/bin/env bash
# Under a low `ulimit -u` the probes take turns, so that none fails for want of a process.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

((EUID == 0)) || skip "it needs root, whom the limit does not bind"
skip_compile_probes
for tool in cmake mpiexec; do
  make_script "$scratch/bin/$tool" "mkdir '$scratch/busy' || touch '$scratch/overlap'
    touch '$scratch/$tool.ran'; sleep 0.5; rmdir '$scratch/busy'; echo '$tool version 3.30.0'"
done
expect 0 prlimit --nproc=20 underpin doctor
test -e "$scratch/cmake.ran" -a -e "$scratch/mpiexec.ran"
test ! -e "$scratch/overlap"
