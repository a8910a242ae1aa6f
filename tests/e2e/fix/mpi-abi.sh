#!/usr/bin/env bash
# Of two libraries called libmpi.so.12, the importer's symbols choose the right one.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../python.sh
source "$repository/tests/e2e/python.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

make_widget_debs
make_library ~/a-openmpi/lib/libmpi.so.12 'char ompi_mpi_comm_world; int MPI_Init(void) { return 1; }'
make_library ~/b-mpich/lib/libmpi.so.12 'int MPI_Init(void) { return 2; }'
make_wrapped_package kit
import=(python3 -c 'import kit; print("value", kit.value)')

make_extension kit/native/_core.so 'int MPI_Init(void);' 'MPI_Init()' ~/b-mpich/lib/libmpi.so.12
make_program ~/b-mpich/bin/mpiexec 'int main() { return 12; }'
make_program "$scratch/bin/mpiexec" 'int main() { return 40; }'
expect 0 underpin fix --yes -- "${import[@]}"
says 'it imports MPI_Init and no ompi_* symbol, so it needs the MPICH ABI'
says 'a-openmpi/lib/libmpi.so.12 has the Open MPI ABI'
says 'value 2'
expect 12 underpin exec -- mpiexec
underpin undo

make_extension kit/native/_core.so 'extern char ompi_mpi_comm_world;' ompi_mpi_comm_world \
  ~/a-openmpi/lib/libmpi.so.12
rm -r ~/a-openmpi
expect 1 underpin fix --yes -- "${import[@]}"
says 'it needs the Open MPI ABI: Open MPI 1.10'
says 'no package is known to supply libmpi.so.12 with the Open MPI ABI'
left_nothing

rm -r kit
expect 1 underpin fix --yes -- python3 -c 'import ctypes; ctypes.CDLL("libmpi.so.12")'
says 'no file shows which one is needed'
left_nothing
