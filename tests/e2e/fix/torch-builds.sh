#!/usr/bin/env bash
# A build gets the torch of its own Python, and the toolkit and architectures that go with that.
# tests/slow/build-against-environment.sh does the same with the real packages.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# make_torch VENV CUDA: sets $torch.
make_torch() {
  python3 -m venv --without-pip "$1"
  torch=$(echo "$1"/lib/python3*/site-packages)/torch
  mkdir -p "$torch"/{lib,utils,share/cmake/Torch}
  touch "$torch/__init__.py"
  echo "cuda: str = $2" >"$torch/version.py"
  echo "message(STATUS \"torch of $1\")" >"$torch/share/cmake/Torch/TorchConfig.cmake"
  printf '\0sm_35 sm_70 sm_90a\0' >"$torch/lib/libtorch_python.so"
  cat >"$torch/utils/cpp_extension.py" <<'PYTHON'
import os
def _get_cuda_arch_flags():
    arch_list = [one for one in os.environ.get("TORCH_CUDA_ARCH_LIST", "").split(";") if one]
    arch_list[-1] += '+PTX'
_get_cuda_arch_flags()
os.system("nvcc --version; cat $CUDA_HOME/include/cuda_runtime.h")
PYTHON
}

# make_toolkit FOLDER VERSION REFUSED_ARCHITECTURE HEADER_FOLDER
make_toolkit() {
  mkdir -p "$1"/{bin,"$4"}
  touch "$1/bin/nvcc.profile"
  echo "headers of $2" >"$1/$4/cuda_runtime.h"
  cat >"$1/bin/nvcc" <<SH
#!/bin/sh
[ -e "\$0.profile" ] || exit 9
case "\$*" in *sm_$3*) echo "nvcc fatal   : Unsupported gpu architecture 'compute_$3'" >&2; exit 1 ;; esac
echo "Cuda compilation tools, release $2, V$2.0"
SH
  chmod +x "$1/bin/nvcc"
}

make_torch ~/another None
make_torch ~/own None
printf 'cmake_minimum_required(VERSION 3.18)\nproject(app NONE)\nfind_package(Torch REQUIRED)\n' >CMakeLists.txt
expect 1 underpin run -- cmake -B build
says 'of a Python environment that is not active'
never_says 'help: put'
PATH=~/own/bin:$PATH repairs missing-package cmake -B build
expect 0 underpin exec -- cmake -B build
says "torch of $HOME/own"

# CMake finds the torch of a conda environment behind the active one, and that one fails.
next_project
mkdir -p ~/base/{bin,conda-meta,share/cmake/Torch}
echo "message(\"$HOME/base/lib/libc10.so: undefined reference to 'at'\")
message(FATAL_ERROR stop)" >~/base/share/cmake/Torch/TorchConfig.cmake
cp ../project/CMakeLists.txt .
PATH=~/own/bin:~/base/bin:$PATH repairs environment-shadowing cmake -B build
grep -q "^Torch_DIR.*$HOME/own" build/CMakeCache.txt || fail "the cache names another torch"

# The older toolkit is in a conda environment, whose Python must not come along.
make_toolkit ~/cuda-13 13.0 70 include
make_toolkit ~/conda 12.2 120 "targets/$(uname -m | sed s/aarch64/sbsa/)-linux/include"
ln -s /bin/false ~/conda/bin/python3
make_torch ~/for-cuda "'12.2'"
export PATH=~/for-cuda/bin:~/cuda-13/bin:$PATH

next_project
repairs gpu-not-visible python3 -c 'import torch.utils.cpp_extension'
expect 0 underpin exec -- sh -c "python3 -c 'import torch.utils.cpp_extension'; printenv TORCH_CUDA_ARCH_LIST"
says 'release 12.2'
says 'headers of 12.2'
same "$(tail -n 1 "$stdout")" '7.0;9.0+PTX'

next_project
repairs gpu-arch-unsupported nvcc -arch=sm_70 --version

next_project
CUDA_HOME=~/gone expect 127 underpin run -- sh -c "\$CUDA_HOME/bin/nvcc"
says "CUDA_HOME is $HOME/gone, which has no bin/nvcc"

# No toolkit has both.
next_project
expect 1 underpin fix --yes -- nvcc -gencode arch=compute_20,code=sm_20 -arch=sm_70
never_says 'repair:'
left_nothing
