#!/usr/bin/env bash
# The targets of offload bundles, plain or compressed, are listed and held against the AMD GPUs.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

need_machine

# hip_library FILE PACKING TARGET,... [GCC_ARGUMENT...]: PACKING is plain, or a version and a method.
hip_library() {
  python3 - "$2" "$3" >bundle <<'END'
import struct, subprocess, sys, zlib
ids = ["host-x86_64-unknown-linux--"] + ["hipv4-amdgcn-amd-amdhsa--" + t for t in sys.argv[2].split(",")]
data = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", len(ids))
data += b"".join(struct.pack("<3Q", 4096, 8, len(i)) + i.encode() for i in ids)
data = data.ljust(4104, b"\0")
if sys.argv[1] != "plain":
    version, is_zstd = int(sys.argv[1][0]), sys.argv[1].endswith("zstd")
    body = subprocess.check_output("zstd", input=data) if is_zstd else zlib.compress(data)
    layout, header_size = ("<2I", 24) if version == 2 else ("<2Q", 32)
    header = struct.pack(layout, header_size + len(body), len(data))
    data = b"CCOB" + struct.pack("<2H", version, is_zstd) + header + bytes(8) + body
sys.stdout.buffer.write(data)
END
  make_library "$1" 'asm(".section .hip_fatbin,\"a\"; .incbin \"bundle\"; .balign 4096; .incbin \"bundle\"; .text");' \
    -Wl,-rpath,"$PWD" "${@:4}"
}
why() { expect "$1" on_machine underpin why --json "${@:2}"; }

need_program zstd
for packing in plain 2-zlib 3-zstd; do
  hip_library libkit.so $packing gfx1030,gfx90a:xnack-,gfx90a:xnack+
  why 0 libkit.so
  json '.targets[0].gfx | join(" ")' 'gfx90a gfx1030'
done
expect 0 underpin why libkit.so
says 'ROCm: gfx90a, gfx1030'

plant_amd_gpu 1 110001
why 1 libkit.so
finds error gpu-arch-not-built 'libkit.so has no code for gfx1101'
json '.targets[0].loads' true

hip_library libnewer.so 4-zstd gfx90a
hip_library libgeneric.so plain gfx11-generic
hip_library libspirv.so plain amdgcnspirv
hip_library libuser.so plain gfx1101 -L. -lkit
why 0 libnewer.so libgeneric.so libspirv.so libuser.so
never_finds gpu-arch-not-built

make_program app 'int main(void) {}' -L. -lkit -Wl,-rpath,"$PWD"
why 1 app
finds error gpu-arch-not-built 'libkit.so has no code for gfx1101'

plant_amd_gpu 1 100301
why 0 libkit.so
finds warning gpu-arch-not-built 'no code for gfx1031'
follow_remedy
why 0 libkit.so
never_finds gpu-arch-not-built

HSA_OVERRIDE_GFX_VERSION_1=11.0.0 why 1 libkit.so
says 'the GPU is a gfx1031, but HSA_OVERRIDE_GFX_VERSION makes ROCm treat it as a gfx1100'
unset HSA_OVERRIDE_GFX_VERSION

plant_amd_gpu 2 90010
why 0 libkit.so
never_finds gpu-arch-not-built
