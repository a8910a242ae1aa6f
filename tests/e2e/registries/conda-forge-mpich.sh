#!/usr/bin/env bash
# An extension that was built against a real MPICH gets one from conda-forge.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../python.sh
source "$repository/tests/e2e/python.sh"

need_program micromamba
if python3 -c 'import ctypes; ctypes.CDLL("libmpi.so.12")' 2>/dev/null; then
  skip "libmpi.so.12 is installed"
fi
vendor=$scratch/vendor
HOME=$scratch/tmp micromamba create --quiet --yes --root-prefix "$scratch/tmp/mamba" --prefix "$vendor" \
  --override-channels --channel conda-forge --no-deps 'mpich=4.2=h*'
make_wrapped_package kit
make_extension kit/native/_core.so '#include <mpi.h>
  static int ranks(void) {
    int size;
    MPI_Init(NULL, NULL);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Finalize();
    return size;
  }' 'ranks()' -I"$vendor/include" -L"$vendor/lib" -lmpi
rm -r "$vendor"
import=(python3 -c 'import kit; print("ranks:", kit.value)')

expect 0 underpin fix --yes -- "${import[@]}"
says 'needs the MPICH ABI'
says 'ranks: 1'
expect 0 underpin exec -- sh -c 'ls "$LD_LIBRARY_PATH"'
same "$(cat "$stdout")" libmpi.so.12
underpin undo

# Another MPI's launcher, which starts each rank alone, must not make the proof.
printf '#!/bin/sh\nshift 2\n"$@" && "$@"\n' >"$scratch/bin/mpiexec"
chmod +x "$scratch/bin/mpiexec"
expect 0 underpin fix --yes -- mpiexec -n 2 "${import[@]}"
says 'ranks: 2'
