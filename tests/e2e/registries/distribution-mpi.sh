#!/usr/bin/env bash
# With no conda tool, MPI and gfortran come from the distribution, and ranks find each other.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

command -v apt-get >/dev/null || skip 'this machine has no apt'
! command -v mpicc mpiexec srun >/dev/null || skip 'this machine has an MPI'
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1

cat >ranks.f90 <<'END'
program ranks
  use mpi
  integer :: size, status
  call mpi_init(status)
  call mpi_comm_size(mpi_comm_world, size, status)
  print '(a, i0)', 'world of ', size
  call mpi_finalize(status)
end
END
expect 0 underpin fix --yes --json -- mpif90 ranks.f90 -o ranks
json '[.repairs[].packages[].source] | unique | join(" ")' apt
expect 0 underpin exec -- mpiexec -n 2 ./ranks
same "$(xargs <"$stdout")" 'world of 2 world of 2'
expect 0 underpin exec -- underpin verify mpi
expect 0 ./ranks
same "$(xargs <"$stdout")" 'world of 1'

# A program that was built elsewhere gets the library with its launcher.
cp ranks "$scratch"
rm -r ~/.cache/underpin/store/v1/prefixes
next_project
repairs missing-library "$scratch/ranks"
expect 0 underpin exec -- mpiexec -n 2 "$scratch/ranks"
same "$(xargs <"$stdout")" 'world of 2 world of 2'
