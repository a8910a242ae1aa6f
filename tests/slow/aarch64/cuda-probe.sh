#!/usr/bin/env bash
# Run by ../aarch64.sh: the embedded probe starts, and runs its kernel on a stand-in for the driver.
# shellcheck source=../../e2e/lib.sh
source "$(dirname "$0")/../../e2e/lib.sh"

make_library driver/libcuda.so.1 "$(<"$repository/tests/e2e/fake_gpu.c")"
FAKE_GPUS=2 LD_LIBRARY_PATH=$PWD/driver expect 0 underpin verify cuda
says 'a kernel gave the right result on 2 GPUs'
