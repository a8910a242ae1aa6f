#!/usr/bin/env bash
# What goes together on a machine that does not exist yet.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

expect 1 underpin doctor --plan --cuda 6.5 --gpu 'GeForce GT 620M' --distro 'Ubuntu 16.04'
says 'CUDA 6.5 needs GCC 4.8 or older, but ubuntu 16.04 comes with GCC 5'
says sm_21
says -D_FORCE_INLINES
says 'arch=compute_20,code=sm_21'
says '340.29 (unconfirmed)'

expect 0 underpin doctor --json --plan --gpu 'Tesla V100-SXM2-16GB' --distro jammy
json '.plan | "\(.cuda) \(.gpu) \(.driver)"' '12.9 sm_70 575.51.03'
expect 1 underpin doctor --json --plan --cuda 13.0 --gpu V100
first_finding gpu-arch-unsupported compute_70
says 'CUDA 9.0 to 12.9'

# What is not confirmed only warns.
expect 0 underpin doctor --json --plan --cuda 12.4 --gpu 'GTX 680'
finds warning gpu-arch-unsupported sm_30

expect 2 underpin doctor --plan --gpu 'Voodoo 2'
says 'give its full name, or its compute capability'
expect 2 underpin doctor --plan --cuda 12.7
expect 2 underpin doctor --plan --distro slackware
expect 2 underpin doctor --plan
expect 2 underpin doctor --cuda 12.4

# planned FIELD VALUE OPTION...
planned() {
  expect 0 underpin doctor --json --plan "${@:3}"
  json ".plan.$1" "$2"
}

# The driver must know the GPU: it can be neither too old nor too new for it.
planned least_driver 570.26 --cuda 12.8 --gpu 'RTX 5090'
planned least_driver 525.60.13 --cuda 12.8 --gpu A100
planned cuda 11.4 --gpu K80
planned cuda 11.8 --cuda cu118 --gpu K80
finds warning driver-too-old 'no longer supports this GPU'
planned gpu sm_53 --gpu 'Jetson Nano'
finds warning undetermined JetPack

# glibc 2.41 needs CUDA 13.0, and 2.42 needs 13.2.
expect 0 underpin doctor --json --plan --cuda 13.0 --distro debian13
json '.findings | length' 0
expect 0 underpin doctor --json --plan --cuda 13.2 --distro ubuntu26.04
json '.findings | length' 0
for pair in '12.9 debian13' '13.0 ubuntu26.04' '13.1 ubuntu26.04'; do
  expect 1 underpin doctor --json --plan --cuda "${pair% *}" --distro "${pair#* }"
  first_finding toolkit-header-conflict math.h
done
says 'use CUDA 13.2 or newer'

# A system can be too old for a toolkit.
expect 1 underpin doctor --json --plan --cuda 12.x --gpu A100 --distro 'Red Hat Enterprise Linux 7'
first_finding symbol-version-missing GLIBC_2.27
planned cuda 12.4 --gpu A100 --distro el7

for pair in 'GTX Titan Xp=61' 'GTX TITAN X (Pascal)=61' 'Titan X Maxwell=52' 'Quadro RTX 6000=75' \
  'Quadro RTX 6000 Ada=89' A6000=86 1080ti=61 sm86=86 compute_90a=90 'Jetson AGX Orin=87'; do
  planned gpu "sm_${pair#*=}" --gpu "${pair%=*}"
done
for pair in 'ubuntu 22=ubuntu 22.04' 'al2=amzn 2' 'Amazon Linux 2023=amzn 2023' 'rockylinux:9=rhel 9'; do
  planned distribution "${pair#*=}" --distro "${pair%=*}"
done
expect 2 underpin doctor --plan --distro 'elementary 7'
