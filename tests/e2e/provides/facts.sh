#!/usr/bin/env bash
# Built-in facts answer with no network and no cache, and a bad question is refused.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

ask() { expect "$1" underpin provides --offline --json "${@:2}"; }
releases='[.upstream[] | "\(.project) \(.first)-\(.last)"] | join(", ")'

ask 0 libcudart.so.11.0
json "$releases" 'CUDA 11.0-11.8'
json '.packages[0] | "\(.name) \(.source) \(.evidence)"' 'cudatoolkit conda-forge unchecked'
json '.packages[1].command' 'python3 -m pip install nvidia-cuda-runtime-cu11'
json '.schema' 1
ask 0 GLIBCXX_3.4.30
json "$releases" 'GCC 12.1.0-'
ask 0 GLIBC_2.99
json '.copies[0] | "\(.in_use) \(.objection)"' 'true lacks GLIBC_2.99'
json '.packages' '[]'
ask 0 sklearn
json 'any(.packages[]; .command == "python3 -m pip install scikit-learn")' true
ask 0 libcuda.so.1
json '.packages' '[]'
says 'it is part of the NVIDIA driver'
ask 1 libunheard-of.so.3
json '.upstream + .copies + .packages' '[]'
[[ ! -e ~/.cache ]] || fail "an offline question wrote to the cache"

expect 0 underpin provides --offline -- -lcudart
says CUDA
expect 0 env -u HOME underpin provides libcudart.so.11.0
says 'CUDA 11.0 to 11.8'

refused() {
  expect 2 underpin provides --offline "${@:2}"
  says "$1"
}
refused 'give one name'
refused 'is a pattern' 'libmpi*'
refused 'is not the name of' $'lib\e[2Jz.so'
never_says $'\e'
refused 'is not a valid kind' --kind module yaml
refused 'cannot read absent' libz.so.1 --for absent
refused '--for takes a program or a shared library' libz.so.1 --for /etc/passwd
refused '--for needs a soname' zlib.h --for /bin/true
refused '--refresh needs the network' --refresh zlib.h
