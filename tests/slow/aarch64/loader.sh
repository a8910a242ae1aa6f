#!/usr/bin/env bash
# Run by ../aarch64.sh: the rules that are different on AArch64 agree with its real loader.
# shellcheck source=../../e2e/lib.sh
source "$(dirname "$0")/../../e2e/lib.sh"
# shellcheck source=../../e2e/loader.sh
source "$repository/tests/e2e/loader.sh"

need_program ldconfig
same "$(uname -m)" aarch64
make_library plain/libx.so ''
make_lister app '' plain/libx.so

# The loader passes over a library for x86-64.
install -D /given/x86-64.so foreign/libx.so
LD_LIBRARY_PATH=foreign:plain both_load ./app plain/libx.so
LD_LIBRARY_PATH=foreign both_fail ./app 'libx.so: cannot open' wrong-architecture libx.so

# Tuned copies: a Cortex-A53 has no atomics, and the folders of x86-64 never count.
for folder in . atomics aarch64/atomics glibc-hwcaps/x86-64-v2 x86_64; do
  install -D plain/libx.so "tuned/$folder/libx.so"
done
LD_LIBRARY_PATH=tuned both_load ./app
QEMU_CPU=cortex-a53 LD_LIBRARY_PATH=tuned both_load ./app tuned/libx.so

# The same through ld.so.cache, where an entry that is marked for x86-64 does not count.
ldconfig "$PWD/tuned"
both_load ./app
QEMU_CPU=cortex-a53 both_load ./app tuned/libx.so
ldconfig "$PWD/plain"
both_load ./app plain/libx.so
entry=$(ldconfig -p | awk '$1 == "libx.so" { print NR - 2 }')
poke /etc/ld.so.cache $((48 + 24 * entry + 1)) '\x03'
expect 0 ldconfig -p
says 'libx.so (libc6,x86-64)'
both_fail ./app 'libx.so: cannot open' missing-library libx.so
ldconfig

# A library for pages of 4 KiB does not load on a kernel with pages of 64 KiB. With such
# pages, QEMU cuts the loader's message short.
make_library large/libx.so 'int x = 1;' -Wl,-z,max-page-size=65536
make_library small/libx.so 'int x = 1;' -Wl,-z,max-page-size=4096
LD_LIBRARY_PATH=small both_load ./app small/libx.so
QEMU_PAGESIZE=65536 LD_LIBRARY_PATH=large both_load ./app large/libx.so
QEMU_PAGESIZE=65536 LD_LIBRARY_PATH=small both_fail ./app 'error while loading' broken-library libx.so
says max-page-size=65536

make_versioned new/libv.so V1 V2
make_versioned old/libv.so V1
make_lister versioned "$(calls f2)" new/libv.so
LD_LIBRARY_PATH=new both_load ./versioned new/libv.so
LD_LIBRARY_PATH=old both_fail ./versioned "V2' not found" symbol-version-missing V2
