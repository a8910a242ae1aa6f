#!/usr/bin/env bash
# The loaders of RHEL 7 and 8 hold ABI tags against the kernel, and that of 8 knows glibc-hwcaps.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

[[ $(uname -m) == x86_64 ]] || skip 'the roots are for x86-64'
((EUID == 0)) || skip 'only root can chroot'
need_program chroot

# abi_tag SYSTEM MAJOR: C source for the note.
abi_tag() {
  echo "asm(\".pushsection .note.ABI-tag, \\\"a\\\", @note; .balign 4; .long 4, 16, 1;\"
    \".asciz \\\"GNU\\\"; .long $1, $2, 0, 0; .popsection\");"
}
# agree STATUS [LIBRARY]: the real loader and why end alike, and with the same files.
agree() {
  expect $(($1 * 127)) chroot "$root" /app
  local real
  real=$(sort "$stdout")
  expect "$1" underpin why --json --root "$root" /app
  (($1 != 0)) || same "$(jq --raw-output '.targets[0].libraries[].path' "$stdout" | sort)" "$real"
  [[ -z ${2:-} ]] || says "\"$2\""
}

for version in 2.17 2.28; do
  conda_prefix "$version" --no-deps "sysroot_linux-64=$version"
  root=$scratch/$version/x86_64-conda-linux-gnu/sysroot
  make_library "$root/first/libx.so.1" "$(abi_tag 0 4)"
  make_lister "$root/app" '' "$root/first/libx.so.1" -Wl,-rpath,/first:/second \
    --sysroot "$root" -B "$root/usr/lib64" -L "$root/usr/lib64"
  agree 0 /first/libx.so.1
  LD_ASSUME_KERNEL=3.10 agree 1
  says 'unset LD_ASSUME_KERNEL'

  make_library "$root/first/libx.so.1" "$(abi_tag 0 99)"
  agree 1
  first_finding missing-library libx.so.1
  says '/first/libx.so.1 needs Linux 99.0.0, and this is Linux'
  expect 1 underpin why --root "$root" /first/libx.so.1
  says 'needs Linux 99.0.0'
  make_library "$root/second/libx.so.1" "$(abi_tag 1 3)"
  agree 1
  make_library "$root/second/libx.so.1" "$(abi_tag 0 4)"
  agree 0 /second/libx.so.1

  # ldconfig copies each tag into the cache, where the next entry gets a turn.
  mv "$root/first" "$root/new"
  mv "$root/second" "$root/old"
  mkdir -p "$root/etc"
  echo /new >"$root/etc/ld.so.conf"
  chroot "$root" /sbin/ldconfig
  agree 1
  says '/new/libx.so.1 needs Linux 99.0.0'
  echo /old >>"$root/etc/ld.so.conf"
  chroot "$root" /sbin/ldconfig
  agree 0 /old/libx.so.1

  make_library "$root/old/glibc-hwcaps/x86-64-v2/libx.so.1" ''
  chroot "$root" /sbin/ldconfig
  agree 0
  # RHEL 8 has the subfolders of later releases, but does not check their marks.
  make_library "$root/first/glibc-hwcaps/x86-64-v2/libx.so.1" '' -Wl,-z,x86-64-v4
  agree 0 "$([[ $version == 2.17 ]] || echo /first/glibc-hwcaps/x86-64-v2/libx.so.1)"

  # Only the C library tells the version of an older glibc.
  touch "$root/kit-1-py3-none-manylinux_2_31_x86_64.whl"
  expect 1 underpin why --root "$root" /kit-1-py3-none-manylinux_2_31_x86_64.whl
  says "this system has glibc $version"
done

# Later loaders ignore the tag.
if (($(getconf GNU_LIBC_VERSION | cut -d. -f2) > 35)); then
  make_library lib/libx.so.1 "$(abi_tag 0 99)"
  make_lister app '' lib/libx.so.1 -Wl,-rpath,lib
  both_load ./app
fi
