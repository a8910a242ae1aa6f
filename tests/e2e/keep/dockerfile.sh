#!/usr/bin/env bash
# The Dockerfile's commands give a shell the repairs. tests/slow/new-user.sh runs those for apt.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"
need_program micromamba

stage usr/share/unrelated ''
make_deb unrelated
make_library "$staging/lib/libsibling.so.1" 'int sibling(void) { return 0; }'
# shellcheck disable=SC2016 # the loader expands it
make_library "$staging/lib/libglog.so.2" 'int sibling(void); int glog(void) { return sibling(); }' \
  "$staging/lib/libsibling.so.1" -Wl,-rpath,'$ORIGIN'
make_library "$staging/lib/libz.so.1" ''
make_program train 'int glog(void); int main() { return glog(); }' "$staging/lib/libglog.so.2"
make_conda_package glog 2.20
repairs missing-library ./train

make_library vendor/libnear.so.1 ''
make_program near 'int main() {}' vendor/libnear.so.1
repairs missing-library ./near

echo 'int unused(void) { int spare; return 0; }' >old.c
printf 'CFLAGS = -Wall -Werror\nold.o:\n' >Makefile
repairs warning-as-error make -B

make_library "$scratch/own/libown.so.1" ''
make_program own 'int main() {}' "$scratch/own/libown.so.1"
LD_LIBRARY=$scratch/own repairs missing-library ./own

expect 0 underpin env --format dockerfile
never_says "$scratch"
says 'missing-library libown.so.1, this machine has files in a folder of its own'
sed "s|/opt/repairs|$scratch/image|g; s/^ENV /export /; s/^ARG //; s/^RUN //" "$stdout" >"$scratch/steps"
cp -r "$PWD" "$scratch/copy"
rm -r "$scratch/project" ~/.cache "$scratch/bin/underpin"
cd "$scratch/copy"
PATH=$PATH:/sbin expect 0 sh -ec ". $scratch/steps; ./train; ./near; make -B; ls \${LD_LIBRARY_PATH%%:*} >exposed"
same "$(xargs <exposed)" 'libglog.so.2 libsibling.so.1'
