#!/usr/bin/env bash
# Limits that are reached, and signals that leave no message.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

ulimit -Sn 64
many=(python3 -c 'files = [open("/dev/null") for _ in range(100)]')
expect 1 underpin run --json -- "${many[@]}"
first_finding open-files-limit ''
says "the limit here is 64, and the hard limit is $(ulimit -Hn)"
follow_remedy
expect 0 "${many[@]}"

expect 137 underpin run --json -- sh -c 'kill -KILL $$'
first_finding undetermined ''
says 'SIGKILL'

make_program trap '#include <signal.h>
  int main() { raise(SIGILL); }'
expect 132 underpin run --json -- ./trap
first_finding illegal-instruction ''
says 'this CPU'

# The program and its plug-in each bring an MPI of their own.
make_library lib/libmpi.so.12 'int MPI_Init(void) { return 0; }'
make_library lib/libmpi.so.40 'char ompi_mpi_comm_world; int MPI_Init(void) { return 1; }'
make_library lib/libplug.so '' lib/libmpi.so.40
crash='int main() { return *(volatile int*)0; }'
make_program mixed "$crash" lib/libmpi.so.12 lib/libplug.so
make_program plain "$crash" lib/libmpi.so.12
export LD_LIBRARY_PATH=$PWD/lib
expect 139 underpin run --json -- ./mixed
json '.findings[0].code' duplicate-runtime
expect 139 underpin run --json -- ./plain
first_finding undetermined ''

printf '#!/bin/sh\n' >step.sh
expect 126 underpin run --json -- sh -c ./step.sh
first_finding permission-denied ./step.sh
follow_remedy
expect 0 ./step.sh
