#!/usr/bin/env bash
# A framework's build is held against the machine's GPU and driver, which are stand-ins.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"
# shellcheck source=../wheels.sh
source "$repository/tests/e2e/wheels.sh"
skip_compile_probes
need_machine
doctor() { expect "$1" on_machine underpin doctor --json; }

code_for_sm_80='asm(".pushsection .nv_fatbin, \"a\"; .long 0xba55ed50; .short 1, 16; .quad 128;"
  ".short 2, 257; .long 64; .quad 64, 0; .long 0x10007, 80; .zero 96; .popsection");'
torch_wheel 2.5 None
torch_wheel 2.9 "'12.8'" "$code_for_sm_80"
torch_wheel 3.0 "'13.0'" "$code_for_sm_80"
give_pip

install_wheel torch 3.0
doctor 0
json '[.findings[] | select(.summary | test("torch"))] | length' 0
plant_amd_gpu 1 90010
doctor 0
finds warning cpu-only-build "torch 3.0 (CUDA 13.0) cannot use this machine's AMD GPU"

new_gpu_machine
doctor 0
json '[.findings[] | select(.summary | test("torch"))] | length' 0
FAKE_SM=70 doctor 1
finds error gpu-arch-not-built 'torch 3.0 (CUDA 13.0) has no code for sm_70'
says /whl/cu126
FAKE_CUDA=12040 doctor 1
finds error driver-too-old 'torch 3.0 (CUDA 13.0) needs a newer driver than this one, which supports up to CUDA 12.4'
FAKE_CUDA=12040 on_machine underpin doctor --fix --yes --json >"$stdout" 2>"$stderr" || true
json '.environment.frameworks[0] | .version + " " + .variant' '2.9 CUDA 12.8'

next_project
install_wheel torch 2.5
doctor 0
finds warning cpu-only-build "torch 2.5 (CPU) cannot use this machine's NVIDIA GPU"
