#!/usr/bin/env bash
# docs/guides/old-cuda.md shows what underpin prints.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../guide.sh
source "$repository/tests/e2e/guide.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

skip_compile_probes
replays old-cuda.md 'See which versions are compatible' 1

echo '/usr/local/cuda-6.5/include/host_config.h:82:2: error: #error -- unsupported GNU version! gcc 4.9 and up are not supported!' >first.log
printf '%s\n' "/usr/include/string.h: In function 'void* __mempcpy_inline(void*, const void*, size_t)':" \
  "/usr/include/string.h:652:42: error: 'memcpy' was not declared in this scope" >second.log
replays old-cuda.md 'The build fails twice' 1 1

printf '%s\n' 'cudaGetDeviceCount returned 30' '-> unknown error' 'Result = FAIL' >query.log
echo 'CUDA error at src/nvmatrix.cu:1548 code=30(cudaErrorUnknown) "cudaCreateTextureObject(&_texObj, &resDesc, &texDesc, NULL)"' >train.log
make_library ~/cuda-6.5/lib64/libcudart.so.6.5 'int runtime;'
make_program deviceQuery 'int main() {}' ~/cuda-6.5/lib64/libcudart.so.6.5
echo 'export LD_LIBRARY=~/cuda-6.5/lib64' >~/.bashrc
export LD_LIBRARY=~/cuda-6.5/lib64
replays old-cuda.md 'The program does not start' 1
replays old-cuda.md 'Error 30' 1 1
