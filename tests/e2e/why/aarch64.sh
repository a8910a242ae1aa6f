#!/usr/bin/env bash
# AArch64 files are judged from this host as AArch64's own loader, under QEMU, judges them.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"

[[ $(uname -m) == x86_64 && ! -e /lib/ld-linux-aarch64.so.1 ]] || skip 'this host runs AArch64 files'
need_program qemu-aarch64
need_program aarch64-linux-gnu-ld
[[ -f /usr/aarch64-linux-gnu/lib/libc.so.6 ]] || skip 'libc6-arm64-cross is not installed'
mkdir -p image/{bin,lib}
cp /usr/aarch64-linux-gnu/lib/{ld-linux-aarch64.so.1,libc.so.6} image/lib
link() {
  aarch64-linux-gnu-as -o unit.o <<<"$2"
  aarch64-linux-gnu-ld -o "$1" unit.o "${@:3}"
}
library() { link image/lib/libx.so "$1" -shared -soname libx.so "${@:2}"; }
agree() {
  expect "$1" qemu-aarch64 -L image -E LD_BIND_NOW=1 image/bin/app
  [[ -z ${4:-} ]] || says "$4"
  expect $(($1 != 0)) underpin why --json --root image /bin/app
  (($1 == 0)) || first_finding "$2" "$3"
}

function='.globl f; .type f, %function; f: ret;'
variable='.data; .globl v; .type v, %object; .size v, 8; v: .quad 0'
echo 'V1 { f; };' >versions
library "$function$variable" --version-script versions
link image/bin/app '.globl _start; _start: adrp x1, v; bl f; mov x0, 0; bl _exit' \
  image/lib/{libx.so,libc.so.6,ld-linux-aarch64.so.1} -dynamic-linker /lib/ld-linux-aarch64.so.1
agree 0
json '.targets[0].libraries[0] | "\(.path) \(.via)"' '/lib/libx.so default'
expect 0 underpin why --root image libx.so
library "$function" --version-script versions # the program has a copy of v, and needs its content
agree 127 undefined-symbol v 'undefined symbol: v'
echo 'V0 { f; };' >versions
library "$function$variable" --version-script versions
agree 1 symbol-version-missing V1 "V1' not found"


make_library image/lib/libx.so ''
agree 127 wrong-architecture libx.so 'libx.so: cannot open'
expect 1 underpin why image/bin/app
says 'is built for AArch64, not for x86-64'
