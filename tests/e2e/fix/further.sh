#!/usr/bin/env bash
# A repair that replaces something stays, short of a pass, only if nothing that worked is lost.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# The newer library has what `new` needs, and changes the result of `old`.
echo 'V1 { global: one; };' >1.map
echo 'V1 { global: one; }; V2 { global: two; } V1;' >2.map
make_library "$scratch/system/libkit.so.1" 'int one(void) { return 0; }' -Wl,--version-script=1.map
make_library newer/libkit.so.1 'int one(void) { return 1; } int two(void) { return 0; }' -Wl,--version-script=2.map
make_library newer/libplug.so 'int two(void); int plug(void) { return two(); }' newer/libkit.so.1
make_program old 'int one(void); int main() { return one(); }' newer/libkit.so.1
make_program new 'int two(void); int main(int count) { return two() + 3 * (count - 1); }' newer/libkit.so.1
export LD_LIBRARY_PATH=$scratch/system

expect 1 underpin fix --yes -- sh -c './old && ./new'
says 'undone'
left_nothing

# The new failure has a known cause, which does not show where it lies.
expect 1 underpin fix --yes --json -- sh -c './old || { echo x >/dev/full || cp old /dev/full; exit; }; ./new'
says 'may have lost something that worked before'
json '.remaining[0].code' symbol-version-missing
left_nothing

printf 'import ctypes\nassert ctypes.CDLL("libkit.so.1").one() == 0\nctypes.CDLL("newer/libplug.so")\n' >lost.py
expect 1 underpin fix --yes -- python3 lost.py
says 'undone'
left_nothing

printf 'import ctypes\nctypes.CDLL("newer/libplug.so")\nraise ValueError("next")\n' >further.py
expect 1 underpin fix --yes -- python3 further.py
says 'recorded 1 repair'
expect 0 underpin undo

expect 1 underpin fix --yes -- ./new with-a-bad-argument
says 'recorded 1 repair'

# A folder is not shown whole if another of its files would hide one that is in use.
unset LD_LIBRARY_PATH
next_project
make_library sdk/lib/libown.so.1 'int own(void) { return 0; }'
make_library sdk/lib/libshared.so.1 ''
make_library private/libshared.so.1 'int shared(void) { return 0; }'
make_program app 'int own(void); int main() { return own(); }' sdk/lib/libown.so.1
make_program other 'int shared(void); int main() { return shared(); }' private/libshared.so.1 \
  -Wl,--enable-new-dtags,-rpath,"$PWD/private"
repairs missing-library sh -c './other && ./app'

mkdir sdk/lib/pkgconfig
printf 'Name: n\nDescription: d\nVersion: 0.1\n' | tee sdk/lib/pkgconfig/{own_kit,zlib}.pc >/dev/null
repairs missing-package sh -c 'pkg-config --atleast-version 1 zlib && pkg-config --cflags own_kit'

# Another standard has to suit the files that have compiled already.
next_project
printf '#include <optional>\nstd::optional<int> number;\n' >new.cc
echo 'void old() throw(int) {}' >old.cc
printf 'all: old.o new.o\nCXXFLAGS = -std=c++11\n' >Makefile
expect 1 underpin fix --yes -- make
left_nothing
