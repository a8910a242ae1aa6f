#!/usr/bin/env bash
# A build gets a newer CMake and an MPI from conda-forge, and each program its own launcher.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

need_program micromamba
! command -v mpicc mpiexec srun >/dev/null || skip 'this machine has an MPI'

cat >ranks.c <<'END'
#include <mpi.h>
int main() {
  int size;
  MPI_Init(0, 0);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Finalize();
  return size != 2;
}
END
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.0)
project(kit C)
find_package(MPI REQUIRED)
add_executable(ranks ranks.c)
target_link_libraries(ranks MPI::MPI_C)
END
expect 0 underpin fix --yes --json -- sh -c 'cmake -B build && cmake --build build && mpiexec -n 2 build/ranks'
json '.repairs[-1] | "\(.code) \(.subject)"' 'missing-package MPI'

cp build/ranks "$scratch"
next_project
repairs missing-tool mpiexec -n 2 "$scratch/ranks"

next_project
cp "$scratch/project/ranks.c" .
repairs missing-header sh -c 'cc ranks.c -lmpi && mpiexec -n 2 ./a.out'
