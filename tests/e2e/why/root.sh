#!/usr/bin/env bash
# With --root, files are judged as after chroot, and nothing outside it counts.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"

((EUID == 0)) || skip 'only root can chroot'
need_program chroot
need_program ldconfig
make_library image/opt/kit/libx.so.1 ''
make_lister image/usr/bin/app '' image/opt/kit/libx.so.1
for library in $(ldd /bin/true | grep -o '/[^ ]*'); do
  install -D "$library" "image$library"
done
mkdir image/etc
agree() {
  expect "$1" chroot image /usr/bin/app
  local real
  real=$(sort "$stdout")
  expect "$2" underpin why --json --root image app
  (($1 != 0)) || same "$(jq --raw-output '.targets[0].libraries[].path' "$stdout" | sort)" "$real"
}

echo /opt/kit >image/etc/ld.so.conf
agree 127 1
says '/opt/kit/libx.so.1 is in a folder of /etc/ld.so.conf, but not in ld.so.cache'
says '(run this inside the root)'
make_library image/opt/kit/glibc-hwcaps/x86-64-v2/libx.so.1 ''
for format in new compat old; do
  ldconfig -r image -c $format
  agree 0 0
done
expect 0 underpin why --root image image/usr/bin/app libx.so.1 /

# A symlink starts from the root, however it is spelt.
mv image/opt/kit outside
for target in "$PWD/outside" ../../outside; do
  ln -sfn "$target" image/opt/kit
  agree 127 1
  says 'which no longer exists'
done
mv outside image/outside
agree 0 0

expect 2 underpin why --root image /../../../bin/true
expect 2 underpin why --root absent app
says 'it is not a directory'
