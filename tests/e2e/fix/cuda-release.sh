#!/usr/bin/env bash
# A CUDA file is taken only for the CUDA that the program or the build uses.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

need_program micromamba

# make_toolkit FOLDER MAJOR THRUST_FOLDER
make_toolkit() {
  mkdir -p "$1"/{bin,"$3"/thrust}
  echo "#define CUDART_VERSION ${2}000" >"$1/include/cuda_runtime_api.h"
  echo "#define THRUST $2" >"$1/$3/thrust/version.h"
  cp /bin/true "$1/bin/nvcc"
}
make_toolkit ~/cuda-12 12 include
make_toolkit ~/cuda-13 13 include/cccl
stage usr/include/thrust/version.h '#define THRUST 11'
stage usr/include/thrust/retired.h ''
make_deb libthrust-dev

prints_thrust() {
  next_project
  printf '#include <stdio.h>\n#include <thrust/version.h>\nint main() { printf("%%d", THRUST); }' >a.c
  repairs missing-header gcc a.c "${@:2}"
  same "$(./a.out)" "$1"
}
PATH=$PATH:~/cuda-13/bin prints_thrust 13
CUDA_HOME=~/cuda-12 prints_thrust 12
# The toolkit that the command names comes before the selected one.
CUDA_HOME=~/cuda-12 prints_thrust 13 -I"$HOME/cuda-13/include"

# What the toolkit lacks is taken neither from another one nor from the distribution.
next_project
export CUDA_HOME=~/cuda-13
touch ~/cuda-12/include/thrust/retired.h
echo '#include <thrust/retired.h>' >a.c
expect 1 underpin fix --yes -- gcc -c a.c
says 'belongs to CUDA 12, but this needs CUDA 13'
says 'is in libthrust-dev (in /usr/include), but not for the CUDA toolkit in'
left_nothing
expect 0 underpin provides thrust/version.h
never_says 'apt-get install'
unset CUDA_HOME

# The newest package of each source is for another CUDA. This soname is on no real machine.
for major in 12 13; do
  make_conda_package cuda-version "$major.0"
  make_library "$staging/lib/libcudnn_test.so.9" ''
  make_conda_package libcudnn "9.$major" "cuda-version $major.*"
done
make_library "$staging/usr/lib/$triplet/libcudnn_test.so.9" ''
version=9.13-1+cuda13.0 make_deb libcudnn9
make_library "$scratch/sdk/libcudnn_test.so.9" ''
make_library "$scratch/runtime/libcudart.so.12" ''
make_program app 'int main() {}' "$scratch"/{sdk,runtime}/lib* -Wl,-rpath,"$scratch/runtime"
expect 0 underpin provides --refresh --json --for app libcudnn_test.so.9
json '.packages[0].command' 'micromamba install -c conda-forge libcudnn=9.12 cuda-version=12'
json '.namesakes[].name' libcudnn9
repairs missing-library ./app
json '.repairs[0].packages[0] | "\(.name) \(.version)"' 'libcudnn 9.12'

# A program with the static runtime shows its CUDA by nvcc's name.
next_project
make_program app 'char nvcc[] = "Cuda compilation tools, release 13.0, V13.0.88"; int main() {}' "$scratch"/sdk/lib*
repairs missing-library ./app
json '.repairs[0].packages[0].name' libcudnn9

# Copies on the machine are held to the same, by a wheel's name or by their own content.
underpin undo --all
make_library venv/lib/python3.11/site-packages/nvidia/cudnn/lib/libcudnn_test.so.9 ''
mkdir venv/lib/python3.11/site-packages/nvidia_cudnn_cu12-9.1.dist-info
make_library old/libcudnn_test.so.9 'char nvcc[] = "Cuda compilation tools, release 11.8";'
repairs missing-library ./app
says 'belongs to CUDA 12, but this needs CUDA 13'
says 'belongs to CUDA 11, but this needs CUDA 13'
json '.repairs[0].packages[0].name' libcudnn9
