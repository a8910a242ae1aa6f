#!/usr/bin/env bash
# Device code is judged against --gpu, or else the GPUs that a CUDA program would see.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

# fat_binary KIND CAPABILITY [FORMAT PAYLOAD]: C source for one; kind 1 is PTX and 2 SASS.
fat_binary() {
  echo "asm(\".pushsection .nv_fatbin, \\\"a\\\"; .long 0xba55ed50; .short 1, 16; .quad 128;\"
    \".short $1, 257; .long 64; .quad 64, 0; .long ${3:-0x10007}, $2; .zero 32;\"
    \".ascii \\\"$(printf %-64s "${4:-}")\\\"; .popsection\");"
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

# A Jetson shares no machine code with the desktop GPUs of its generation.
expect 1 underpin why --gpu sm_87 app
says 'this is a Tegra GPU'
on_orin() {
  make_library lib/libnew.so "$(fat_binary 2 80 0x10008 "$3")"
  expect "$1" underpin why --json --gpu sm_87 lib/libnew.so
  json '.findings[0].severity' "$2"
}
on_orin 1 error $'\177ELF Cuda compilation tools, release 13.0, V13.0.88'
on_orin 0 null $'\177ELF Cuda compilation tools, release 13.2, V13.2.51'
on_orin 0 warning compressed
make_library lib/liborin.so "$(fat_binary 2 87)$(fat_binary 2 101)"
expect 0 underpin why --gpu sm_87,sm_101,sm_110 lib/liborin.so
expect 1 underpin why --gpu sm_89 lib/liborin.so

# nvidia-smi lists the GPUs that CUDA_VISIBLE_DEVICES hides too.
make_script ../bin/nvidia-smi 'echo "7.0, Tesla V100-SXM2-16GB, GPU-aa11"; echo "8.0, A100, GPU-bb22"'
expect 1 underpin why app
says 'has no code for sm_70 (Tesla V100-SXM2-16GB)'
severity_with() {
  env "${@:2}" underpin why --json app >"$stdout" || true
  json '.findings[0].severity' "$1"
}
for visible in '' -1 GPU-bb 1 1,7,0; do
  severity_with null CUDA_DEVICE_ORDER=PCI_BUS_ID CUDA_VISIBLE_DEVICES=$visible
done
severity_with error CUDA_DEVICE_ORDER=PCI_BUS_ID CUDA_VISIBLE_DEVICES=0
severity_with error CUDA_VISIBLE_DEVICES=GPU-aa11
severity_with error CUDA_VISIBLE_DEVICES=1,0
severity_with warning CUDA_VISIBLE_DEVICES=0 # the fastest, whichever that is

# The driver itself has the last word, and a library of the project is not asked in its place.
need_machine
use_fake_driver 470.82.01
FAKE_SM=75 expect 1 on_machine underpin why app
says sm_70
install -D "$driver_folder/libcuda.so.1" "$planted/usr/lib/libcuda.so.1"
FAKE_SM=80 expect 0 on_machine underpin why app
rm ../bin/nvidia-smi
plant /dev/nvmap
FAKE_SM=87 expect 1 on_machine underpin why app
says 'has no code for sm_87 (Fake GPU)'
unset LD_LIBRARY_PATH

make_script ../bin/nvidia-smi 'case $1 in
  *compute_cap*) echo "Field \"compute_cap\" is not a valid field to query."; exit 2 ;;
  *) echo "Tesla K80, GPU-cc33" ;; esac' # as in driver 470
expect 1 underpin why app
says 'has no code for sm_37 (Tesla K80)'
printf '#!/bin/sh\necho "NVIDIA-SMI has failed"; exit 9\n' >../bin/nvidia-smi
expect 0 underpin why app
printf '#!/bin/sh\nexec sleep 900\n' >../bin/nvidia-smi # as on a stuck driver
expect 0 underpin why app

expect 0 underpin why --gpu sm_90 true
says 'there is no CUDA code to check'
expect 2 underpin why --gpu hopper app
says 'write it as sm_86'
