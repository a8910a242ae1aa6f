#!/usr/bin/env bash
# Device code is judged against --gpu, or else the GPUs that nvidia-smi lists.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"

# fat_binary KIND CAPABILITY: C source for one with an empty payload; kind 1 is PTX and 2 SASS.
fat_binary() {
  echo "asm(\".pushsection .nv_fatbin, \\\"a\\\"; .long 0xba55ed50; .short 1, 16; .quad 64;\"
    \".short $1, 257; .long 64; .zero 20; .long $2; .zero 32; .popsection\");"
}
make_library lib/libkernels.so "$(fat_binary 2 80)$(fat_binary 1 90)"
make_lister app '' lib/libkernels.so -Wl,-rpath,lib

expect 0 underpin why lib/libkernels.so
says 'CUDA: SASS sm_80; PTX compute_90'
expect 0 underpin why --json --gpu sm_86 app
json '.findings | length' 0
expect 0 underpin why --gpu 12.0 app
says 'has only PTX for sm_120'
expect 1 underpin why --json --gpu sm_75,sm_80 app
first_finding gpu-arch-not-built sm_75
json '.targets[0].loads' true

printf '#!/bin/sh\necho "7.0, Tesla V100-SXM2-16GB"\n' >../bin/nvidia-smi
chmod +x ../bin/nvidia-smi
expect 1 underpin why app
says 'has no code for sm_70 (Tesla V100-SXM2-16GB)'
printf '#!/bin/sh\necho "NVIDIA-SMI has failed"; exit 9\n' >../bin/nvidia-smi
expect 0 underpin why app
printf '#!/bin/sh\nexec sleep 900\n' >../bin/nvidia-smi # as on a stuck driver
expect 0 underpin why app

expect 0 underpin why --gpu sm_90 true
says 'there is no CUDA code to judge'
expect 2 underpin why --gpu hopper app
says 'write it as sm_86'
