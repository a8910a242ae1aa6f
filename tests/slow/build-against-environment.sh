#!/usr/bin/env bash
# Builds against real installations of PyTorch, on a machine that has no GPU.
# Usage: tests/slow/build-against-environment.sh build/release/underpin [ENVIRONMENT...]
# Each is a conda or virtual environment with torch, pip and setuptools, and is not changed. Without
# any, two are made from conda-forge and PyPI, which takes about 8 GB. Set DOWNLOADS to a folder to
# keep what underpin fetches.
environments=()
for environment in "${@:2}"; do environments+=("$(realpath "$environment")"); done
# shellcheck source=../e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"

need_program micromamba
export XDG_CACHE_HOME=${DOWNLOADS:-$HOME/.cache} PYTHONDONTWRITEBYTECODE=1 MAX_JOBS=1
unset TORCH_CUDA_ARCH_LIST

if ((${#environments[@]} == 0)); then
  environments=("$scratch/conda" "$scratch/venv")
  expect 0 micromamba create -yp "$scratch/conda" -c conda-forge python=3.11 pip pytorch-cpu
  expect 0 "$scratch/conda/bin/python" -m venv "$scratch/venv"
  expect 0 "$scratch/venv/bin/pip" install --no-cache-dir torch==2.5.1 wheel
fi

# builds TITLE COMMAND...: fix proves a repair.
builds() {
  expect 0 underpin fix --yes --json -- "${@:2}"
  json .outcome proved
  echo "$1"
  jq --raw-output '.repairs[] | "    \(.summary)"' "$stdout"
}

with_cmake() {
  next_project
  cat >CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.18)
project(app CXX)
find_package(Torch REQUIRED)
add_executable(app app.cc)
target_link_libraries(app ${TORCH_LIBRARIES})
CMAKE
  cat >app.cc <<'CXX'
#include <c10/core/Device.h>
#include <torch/version.h>
#include <iostream>
int main() { std::cout << TORCH_VERSION << ' ' << c10::Device("cpu").str() << '\n'; }
CXX
  builds "  find_package(Torch)" sh -c 'cmake -B build && cmake --build build'
  expect 0 underpin exec -- build/app
  says "${version%.post*} cpu"
}

new_extension() {
  next_project
  cat >module.cc <<'CXX'
#include <Python.h>
#include <cuda_runtime_api.h>
#include <cusparse.h>
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "twice"};
PyMODINIT_FUNC PyInit_twice() {
  PyObject* made = PyModule_Create(&module);
  PyModule_AddIntConstant(made, "cuda", CUDART_VERSION / 1000);
  return made;
}
CXX
  echo '__global__ void twice(float* x) { *x *= 2; } void launch(float* x) { twice<<<1, 1>>>(x); }' >kernel.cu
  cat >setup.py <<'PYTHON'
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
setup(name="twice", version="1", ext_modules=[CUDAExtension("twice", ["module.cc", "kernel.cu"])],
      cmdclass={"build_ext": BuildExtension})
PYTHON
  echo 'from torch.utils.cpp_extension import load
print("CUDA", load("twice", ["module.cc", "kernel.cu"], build_directory=".").cuda)' >jit.py
}

imports_for_cuda_of_torch() {
  expect 0 underpin exec -- python -c 'import torch, twice; print("CUDA", twice.cuda)'
  says "CUDA ${cuda%.*}"
}

with_extensions() {
  new_extension
  builds "  pip install" python -m pip install --no-build-isolation --no-cache-dir --target site .
  PYTHONPATH=site imports_for_cuda_of_torch

  new_extension
  CUDA_HOME=/nowhere builds "  setup.py, with no toolkit in CUDA_HOME" python setup.py build_ext --inplace
  imports_for_cuda_of_torch

  new_extension
  builds "  cpp_extension.load" python jit.py
  expect 0 underpin exec -- python jit.py
  says "CUDA ${cuda%.*}"
}

plain_path=$PATH
for environment in "${environments[@]}"; do
  PATH=$environment/bin:$plain_path
  read -r version cuda < <(python -c 'import torch; print(torch.__version__.split("+")[0], torch.version.cuda)' 2>/dev/null)
  echo "torch $version for CUDA $cuda, in $environment"
  with_cmake
  [[ $cuda == None ]] || with_extensions
done
PATH=$plain_path

echo "nvcc -arch=sm_70, where CUDA 13 is on PATH and CUDA 12 is in a conda environment"
for release in 13.0 12.4; do
  expect 0 micromamba create -yp ~/cuda-$release -c conda-forge cuda-nvcc-impl=$release
done
next_project
echo '__global__ void nothing() {} int main() { nothing<<<1, 1>>>(); }' >main.cu
PATH=~/cuda-13.0/bin:$PATH builds "  nvcc" nvcc -arch=sm_70 main.cu
grep -qa sm_70 a.out || fail "the program has no code for sm_70"
