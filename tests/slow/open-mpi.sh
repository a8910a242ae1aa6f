#!/usr/bin/env bash
# Where no package has libmpi.so.40, fix builds the real Open MPI and two ranks run on it. The source
# comes from this machine's apt sources. It takes minutes, so ctest does not run it.
# Usage: tests/slow/open-mpi.sh build/release/underpin
# shellcheck source=../e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=../e2e/sources.sh
source "$repository/tests/e2e/sources.sh"

! /sbin/ldconfig -p | grep 'libmpi\.so\.40' >/dev/null || skip "Open MPI is installed"
need_program apt-get
debian_sources openmpi
[[ -e $site/openmpi_4.1.4.orig.tar.xz ]] || skip "this distribution has another release"
without_packages
export UNDERPIN_ARCHIVES=$site UNDERPIN_OFFLINE=1 CFLAGS=-O0 CXXFLAGS=-O0 \
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
  OMPI_MCA_plm_rsh_agent=false OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo

# A program as another machine would have built it: linked to a library that is not here.
make_library "$scratch/away/libmpi.so.40" 'char ompi_mpi_comm_world[512], ompi_mpi_int[512],
  ompi_mpi_op_sum[2048]; void MPI_Init() {} void MPI_Comm_rank() {} void MPI_Allreduce() {}
  void MPI_Finalize() {}'
make_program ranks 'extern char ompi_mpi_comm_world[], ompi_mpi_int[], ompi_mpi_op_sum[];
  int MPI_Init(void*, void*), MPI_Comm_rank(void*, int*), MPI_Finalize(void), printf(const char*, ...);
  int MPI_Allreduce(void*, void*, int, void*, void*, void*);
  int main(void) {
    int rank, ranks, one = 1;
    MPI_Init(0, 0);
    MPI_Comm_rank(ompi_mpi_comm_world, &rank);
    MPI_Allreduce(&one, &ranks, 1, ompi_mpi_int, ompi_mpi_op_sum, ompi_mpi_comm_world);
    printf("rank %d of %d\n", rank, ranks);
    return MPI_Finalize();
  }' -fPIC "$scratch/away/libmpi.so.40"
rm -r "$scratch/away"

expect 0 underpin fix --yes --allow-build -- ./ranks
says 'build openmpi 4.1.4 from source'
says 'rank 0 of 1'
expect 0 underpin exec -- mpiexec -n 2 ./ranks
says 'rank 0 of 2'
says 'rank 1 of 2'
echo "two ranks ran on Open MPI after $SECONDS s"
