#!/usr/bin/env bash
# A data set in the project hides no copy, and a search that reaches its limit says so.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

kit=third_party/vendor/kit
make_library $kit/lib/libaccel.so.6 'int accel(void) { return 0; }'
make_program tools/out/deep/app 'int accel(void); int main() { return accel(); }' $kit/lib/libaccel.so.6
ln -s libaccel.so.6 $kit/lib/libaccel.so
mkdir -p $kit/{bin,include/accel,lib/pkgconfig,lib/cmake/Accel}
echo 'int accel(void);' >$kit/include/accel/accel.h
printf 'Name: accel\nDescription: kit\nVersion: 6\n' >$kit/lib/pkgconfig/accel.pc
touch $kit/lib/cmake/Accel/AccelConfig.cmake
install /bin/true $kit/bin/accel-generate
printf '#include <accel/accel.h>\nint main() { return accel(); }\n' >main.c
printf 'int accel(void);\nint main() { return accel(); }\n' >plain.c
printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(p NONE)' \
  'find_package(Accel CONFIG REQUIRED)' >CMakeLists.txt

# offers FILE COMMAND...: the command fails, and `run` names that file of the kit.
offers() {
  underpin run --json -- "${@:2}" >"$stdout" 2>"$stderr" && fail "it passes: ${*:2}"
  says "$kit/$1 is here"
}

finds_each_kind() {
  offers lib/libaccel.so.6 tools/out/deep/app
  offers lib/libaccel.so gcc plain.c -laccel
  offers include/accel/accel.h gcc -c main.c
  offers lib/pkgconfig/accel.pc pkg-config --cflags accel
  offers lib/cmake/Accel/AccelConfig.cmake cmake -B "$(mktemp -d)"
  offers bin/accel-generate sh -c accel-generate
}

make_library "$scratch/gone/libgone.so.1" 'int gone(void) { return 0; }'
make_program lacking 'int gone(void); int main() { return gone(); }' "$scratch/gone/libgone.so.1"
rm -r "$scratch/gone"

# One long folder, which has a library too, and thousands of short ones.
mkdir -p samples classes/{1..3000}
seq --format samples/%.0f 51000 | xargs touch
printf '%s\n' classes/{1..3000}/{a,b,c}.jpg | xargs touch
make_library samples/libreader.so.1 'int reader(void) { return 0; }'
make_program tools/read 'int reader(void); int main() { return reader(); }' samples/libreader.so.1
finds_each_kind
repairs missing-library tools/read
expect 0 underpin undo
expect 1 underpin why ./lacking
says 'no usable copy was found in this project'

# A message names the program without its folder.
echo 'app: error while loading shared libraries: libaccel.so.6: cannot open shared object file' >log
expect 1 underpin explain log
says tools/out/deep/app

# The copy lies near the program, and not under the current folder.
make_program app 'int accel(void); int main() { return accel(); }' $kit/lib/libaccel.so.6
(
  next_project
  expect 1 underpin why "$scratch/project/app"
  says "$kit/lib/libaccel.so.6 is here"
)

# More folders than are searched.
seq --format classes/%.0f 3001 51000 | xargs mkdir
finds_each_kind
expect 1 underpin why ./lacking
says "a part of $PWD was not searched"
never_says 'in this project'
expect 1 underpin provides --offline --json libgone.so.1
json 'any(.notes[]; test("^a part of .* was not searched"))' true
printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(p NONE)' 'add_custom_target(a)' \
  'add_dependencies(a absent)' >CMakeLists.txt
expect 1 underpin run -- cmake -B "$(mktemp -d)"
says "a part of $PWD was not searched"
never_says 'of this project'
