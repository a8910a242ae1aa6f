#!/usr/bin/env bash
# docs/guides/old-mpi.md shows what underpin prints.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../guide.sh
source "$repository/tests/e2e/guide.sh"
# shellcheck source=../python.sh
source "$repository/tests/e2e/python.sh"
# shellcheck source=../sources.sh
source "$repository/tests/e2e/sources.sh"

! /sbin/ldconfig -p | grep 'libmpi\.so\.12' >/dev/null || skip 'libmpi.so.12 is installed'
without_packages
mkdir ~/work && cd ~/work
open_mpi='char ompi_mpi_comm_world = 1; int MPI_Init(void) { return 0; }'
make_library ~/system/lib/libmpi.so.40 "$open_mpi"
make_library "$scratch/away/libmpi.so.12" "$open_mpi"
make_wrapped_package kit
make_extension kit/native/_core.so 'extern char ompi_mpi_comm_world;' ompi_mpi_comm_world \
  "$scratch/away/libmpi.so.12"
export LD_LIBRARY_PATH=~/system/lib
mv "$scratch/away/libmpi.so.12" "$scratch/away/hidden"

replays old-mpi.md 'Find the cause' 1 1
replays old-mpi.md 'Build the release that it needs' 1
mkdir -p ~/openmpi-1.10.7/lib
mv "$scratch/away/hidden" ~/openmpi-1.10.7/lib/libmpi.so.12
replays old-mpi.md 'Or use a copy that you have' 0
