#!/usr/bin/env bash
# Probes run side by side. Each keeps its time limit, and a signal ends them all.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

skip_compile_probes
(($(nproc) > 1)) || skip "it needs two cores"

# hanging NAME: a program that notes its process and never answers.
hanging() { make_script "$scratch/bin/$1" "echo \$\$ >'$scratch/$1.pid'; exec sleep 600"; }
has_ended() { ! kill -0 "$(<"$scratch/$1.pid")" 2>/dev/null; }

hanging cmake
hanging mpiexec
set -m # or else a job in the background would ignore SIGINT
for signal in INT TERM; do
  rm -f "$scratch"/*.pid
  underpin doctor --timeout 600 >"$stdout" 2>"$stderr" &
  wait_for test -s "$scratch/cmake.pid" -a -s "$scratch/mpiexec.pid"
  kill -s "$signal" $!
  status=0
  wait $! || status=$?
  same "$(kill -l "$status")" "$signal"
  has_ended cmake
  has_ended mpiexec
done
set +m

expect 0 underpin doctor --json --timeout 2
finds warning missing-tool 'cmake is first on PATH and does not start'
has_ended cmake
has_ended mpiexec
rm "$scratch"/bin/{cmake,mpiexec}

# nvcc ARGUMENTS: one that fails for those arguments.
nvcc() {
  make_script "$scratch/bin/nvcc" "echo 'release 13.0, V13.0.88'; case \$* in $1) exit 1 ;; esac"
}
nvcc '*-ptx*'
expect 0 underpin doctor --json
json .machine.cuda.nvcc_compiles true
nvcc '*-ptx* | "-c probe.cu"*'
expect 1 underpin doctor --json
json .machine.cuda.nvcc_compiles false
skip_compile_probes

# A family that is full is asked no more.
for minor in {1..100}; do
  make_script "$scratch/bin/gfortran-99.$minor" "echo >>'$scratch/asked'; echo 'GNU Fortran 99.$minor.0'"
done
expect 0 underpin doctor --json
json '[.machine.tools[] | select(.name == "gfortran")] | length' 32
(($(wc -l <"$scratch/asked") < 64)) || fail "$(wc -l <"$scratch/asked") were asked"
