#!/usr/bin/env bash
# Holds doctor, verify, why, run and fix against a real NVIDIA GPU. It needs nvcc, and a python3
# with a PyTorch for CUDA. Usage: tests/slow/gpu.sh PATH_TO_UNDERPIN
set -uo pipefail
underpin=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch/cache XDG_STATE_HOME=$scratch/state
mkdir "$scratch/project"
cd "$scratch/project" || exit
passed=0 failed=0

# check STATUS TEXT ARGUMENT...: underpin exits so, and its output has the text.
check() {
  local output status=0
  output=$("$underpin" "${@:3}" 2>&1) || status=$?
  printf '\n$ underpin %s\n%s\n' "${*:3}" "$output"
  if [[ $status == "$1" && $output == *"$2"* ]]; then
    ((++passed))
  else
    echo "FAILED: wanted exit status $1 and '$2', got $status"
    ((++failed))
  fi
}

IFS=, read -r capability model < <(nvidia-smi --query-gpu=compute_cap,name --format=csv,noheader)
own=sm_${capability/./}
other=sm_75
[[ $own != sm_7* ]] || other=sm_90
cat >kernel.cu <<'END'
#include <cstdio>
__global__ void nothing() {}
int main() {
  nothing<<<1, 1>>>();
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  if (error != cudaSuccess) std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  return error != cudaSuccess;
}
END
nvcc -arch="$own" kernel.cu -o own &&
  nvcc -gencode "arch=${other/sm/compute},code=$other" kernel.cu -o other || exit
stubs=$(dirname "$(realpath "$(command -v nvcc)")")/../lib64/stubs
mkdir "$scratch/stubs"
ln -s "$(realpath "$stubs/libcuda.so")" "$scratch/stubs/libcuda.so.1"

check 0 "${model# }" doctor
check 0 'a kernel gave the right result' verify cuda
check 0 'summed a vector' verify nccl
check 0 '1 passed' verify torch --device gpu
check 0 loads why ./own
check 0 loads why --import torch
check 1 "has no code for $own" why ./other
check 1 'error[gpu-arch-not-built]' run -- ./other
check 1 'error[gpu-out-of-memory]' run -- python3 -c 'import torch; torch.empty(1 << 42, device="cuda")'
CUDA_VISIBLE_DEVICES='' check 1 'CUDA_VISIBLE_DEVICES' run -- ./own
CUDA_VISIBLE_DEVICES='' check 1 'error[gpu-not-visible]' verify cuda
export LD_LIBRARY_PATH=$scratch/stubs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
check 1 stub verify cuda
check 0 proved fix --yes -- ./own

echo "$passed passed, $failed failed"
((failed == 0))
