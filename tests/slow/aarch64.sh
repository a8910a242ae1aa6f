#!/usr/bin/env bash
# The executable for AArch64 passes end-to-end tests in an arm64 Debian, whose loader, compiler and
# apt run under QEMU. It needs Debian's apt sources, and Linux 6.7 for a private binfmt_misc.
# Usage: scripts/build aarch64 && tests/slow/aarch64.sh build/release-aarch64/underpin [TEST...]
build=$(realpath "$(dirname "$1")")
# shellcheck source=../e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"

tests=("${@:2}")
((${#tests[@]})) || tests=(
  slow/aarch64/{loader,names,packages,cuda-probe}
  e2e/why/{search-order,bad-candidates,missing-library,old-version,symbols}
  e2e/explain/{inputs,other-copies}
  e2e/fix/{misspelt-variable,newer-library,watched-needs,apt-packages}
  e2e/cli/demo
)

in_namespace() { unshare --map-root-user --mount --pid --fork "$@"; }
mkdir formats
in_namespace mount -t binfmt_misc none formats || skip 'a user namespace cannot have its own binfmt_misc'

"$repository/scripts/unpack" qemu "$(dpkg --print-architecture)" qemu-user-static
"$repository/scripts/unpack" root arm64 apt apt-utils base-files bash cmake coreutils curl dash \
  diffutils dpkg findutils g++ gfortran grep gzip jq libc-bin make mawk perl pkg-config \
  python3-jsonschema python3-pip sed tar util-linux

# What the packages' own scripts would have done.
ln -s gcc root/usr/bin/cc
ln -s g++ root/usr/bin/c++
ln -s mawk root/usr/bin/awk
echo 'root:x:0:0::/root:/bin/bash' >root/etc/passwd
echo 'root:x:0:' >root/etc/group
echo '127.0.0.1 localhost' >root/etc/hosts

mkdir root/{given,repository}
cp "$scratch/bin/underpin" root/given
make_library root/given/x86-64.so '' -nostdlib
"$repository/packaging/pack.sh" "$build" root/given >/dev/null

cat >enter <<'END'
set -e
mount -t binfmt_misc none formats
sed "s|:/usr/libexec[^:]*:|:$PWD/qemu/usr/bin/qemu-aarch64-static:|" \
  qemu/usr/lib/binfmt.d/qemu-aarch64.conf >formats/register
mount --rbind /dev root/dev
mount -t proc none root/proc
mount --bind -o ro "$repository" root/repository
exec /usr/sbin/chroot root /usr/bin/env -i PATH=/usr/sbin:/usr/bin "$@"
END
inside() { in_namespace bash enter "$@"; }

inside ldconfig
failed=()
for test in "${tests[@]}"; do
  if inside bash "/repository/tests/$test.sh" /given/underpin; then
    echo "$test: passed"
  else
    failed+=("$test")
  fi
done
((${#failed[@]} == 0)) || { echo "FAILED: ${failed[*]}" >&2 && exit 1; }
