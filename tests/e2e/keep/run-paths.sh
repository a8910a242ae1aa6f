#!/usr/bin/env bash
# What is linked under a repair runs without it, and the store knows of such files.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"
# shellcheck source=../keeping.sh
source "$repository/tests/e2e/keeping.sh"

make_gadget_debs
make_gadget_project
expect 0 underpin fix --yes -- make
says 'runs alone   app'
says 'make it last underpin keep'
same "$(alone "$PWD/app")" 'gadget 42'
expect 0 alone "$(underpin exec -- sh -c 'command -v gadget-tool')"

# Only a link that takes such a library is changed, and the build's own run path comes first.
echo 'int main() {}' >plain.c
expect 0 underpin exec -- sh -c 'cc plain.c -lm -o plain && cc plain.c -static-pie -o static && ./static'
same "$(runpath_of plain)" ''
expect 0 underpin exec -- cc app.c -lgadget -Wl,-rpath,/own -o own
[[ $(runpath_of own) == /own:* ]] || fail "the build's own run path is not the first"
expect 0 underpin exec -- env LD_RUN_PATH=/by/variable cc app.c -lgadget -o own
[[ $(runpath_of own) == /by/variable:* ]] || fail "LD_RUN_PATH is lost"
same "$(alone "$PWD/own")" 'gadget 42'
rm own
if clang=$(command -v clang || command -v clang-19); then
  expect 0 underpin exec -- "$clang" app.c -lgadget -o by-clang
  same "$(alone "$PWD/by-clang")" 'gadget 42'
  rm by-clang
fi

# An installed file keeps the store's entry, also after its project is deleted.
printf 'install: app\n\tinstall -D app $(PREFIX)/bin/app\n' >>Makefile
expect 0 underpin exec -- make install PREFIX="$scratch/opt"
expect 0 underpin undo --all --json
json '.built_files | sort | join(" ")' "$scratch/opt/bin/app $PWD/app"
project=$PWD
next_project
rm -r "$project"
expect 0 underpin store --clean --forget-missing --json
json '[.entries[].built_files[]] | join(" ")' "$scratch/opt/bin/app"
same "$(alone "$scratch/opt/bin/app")" 'gadget 42'
rm -r "$scratch/opt"
expect 0 underpin store --clean --json
json '.entries | length' 0

# A copy on this machine, which the linker finds by its name or through pkg-config.
for flags in -lnear "\$(pkg-config --libs near)"; do
  next_project
  make_library vendor/lib/libnear.so.3 'int near(void) { return 0; }'
  ln -s libnear.so.3 vendor/lib/libnear.so
  mkdir vendor/lib/pkgconfig
  printf 'Name: near\nDescription: test\nVersion: 3\nLibs: -L%s -lnear\n' "$PWD/vendor/lib" >vendor/lib/pkgconfig/near.pc
  echo 'int near(void); int main() { return near(); }' >app.c
  expect 0 underpin fix --yes -- sh -c "flags=$flags && cc app.c \$flags -o app"
  expect 0 alone "$PWD/app"
done

# A library that finds its data through a variable sets that itself, after the user's own value.
next_project
make_library "$staging/usr/lib/$triplet/libguile-77.so.1" '#include <stdlib.h>
const char* database(void) { return getenv("GUILE_SYSTEM_PATH"); }'
ln -s libguile-77.so.1 "$staging/usr/lib/$triplet/libspell.so"
stage usr/share/guile/77/ice-9/boot.scm ''
make_deb libspell-dev
printf '#include <stdio.h>\nconst char* database(void);\nint main() { puts(database()); }' >app.c
repairs missing-link-library cc app.c -lspell -o app
[[ $(alone "GUILE_SYSTEM_PATH=/own $PWD/app") == /own:"$HOME"/*/guile/77 ]] || fail "the variable is not set"

# The linker is started past the compiler, so no run path is written, and fix says so.
next_project
make_gadget_project
expect 0 underpin fix --yes --json -- sh -c 'cc -fPIC -c app.c && ld -shared app.o -L"$LIBRARY_PATH" -lgadget -o libapp.so'
json '.dependent_files[] | "\(.path) \(.lacks)"' "$PWD/libapp.so [\"libgadget.so.1\"]"
