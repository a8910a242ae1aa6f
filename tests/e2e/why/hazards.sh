#!/usr/bin/env bash
# What loads and then does harm gets a warning.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"

warns() {
  both_load ./app
  json '[.findings[] | "\(.severity) \(.code) \(.subject)"] | join(", ")' "$1"
}
export LD_LIBRARY_PATH=lib:cuda/stubs

while read -r runtime symbol first second; do
  make_library "lib/$first" "int $symbol;"
  make_library "lib/$second" "int $symbol;"
  make_lister app '' "lib/$first"
  warns ''
  make_lister app '' "lib/$first" "lib/$second"
  warns "warning duplicate-runtime $runtime"
done <<'END'
OpenMP omp_get_max_threads libgomp.so.1 libiomp5.so
MPI MPI_Init libmpi.so.12 libmpi.so.40
CUDA cudaGetDeviceCount libcudart.so.11.0 libcudart.so.12
END

# An OpenMP runtime that no call reaches is idle.
make_library lib/libiomp5.so 'int omp_get_max_threads; int GOMP_parallel(void) { return 0; }'
make_library lib/libgomp.so.1 'int omp_get_max_threads; int GOMP_parallel(void) { return 0; }
  int GOMP_newer(void) { return 0; }'
make_library lib/libuser.so "$(calls GOMP_parallel)" lib/libgomp.so.1
make_lister app '' lib/libiomp5.so lib/libuser.so
warns ''
make_library lib/libuser.so "$(calls GOMP_parallel GOMP_newer)" lib/libgomp.so.1
warns 'warning duplicate-runtime OpenMP'

# The CUDA runtime opens the driver later, so no file names it.
make_library cuda/stubs/libcuda.so.1 ''
for library in cuda/stubs/libcuda.so.1 lib/libcudart.so.12; do
  make_lister app '' $library
  warns 'warning driver-missing libcuda.so.1'
done

make_lister app '' lib/libmpi.so.12
ln -sf libmpi.so.40 lib/libmpi.so.12
warns 'warning dependency-version-mismatch libmpi.so.12'
says 'libmpi.so.12 is really libmpi.so.40'
