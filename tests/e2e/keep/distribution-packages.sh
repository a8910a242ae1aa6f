#!/usr/bin/env bash
# Without root, `keep` copies the distribution's packages out of the cache, and `undo` goes back.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"
# shellcheck source=../keeping.sh
source "$repository/tests/e2e/keeping.sh"

expect 2 underpin keep
says 'no repairs to keep'

make_gadget_debs
make_gadget_project
rm Makefile
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(app C)
find_library(GADGET gadget REQUIRED)
add_executable(app app.c)
target_link_libraries(app ${GADGET})
END
repairs missing-link-library sh -c 'cmake -B build && cmake --build build'

nothing_kept() { same "$(find ~/.local/share -type f 2>/dev/null)" ''; }
expect 1 underpin keep </dev/null
says 'pass --yes'
expect 0 underpin keep --dry-run
says 'copy   libgadget-dev with 1 other package'
says 'sudo apt-get install libgadget-dev'
nothing_kept
expect 1 underpin keep --yes --json -- sh -c 'exit 3'
json '.outcome, .obstacles[0]' $'unrepaired\n`sh -c \'exit 3\'` exits with status 3 without the layers'
nothing_kept

expect 0 underpin keep --yes --json
json '"\(.outcome) \(.dependent_files)"' 'proved []'
script=$(jq --raw-output .activation_script "$stdout")
expect 0 underpin keep --yes
says 'nothing to do'

rm -r ~/.cache
same "$(alone "$PWD/build/app")" 'gadget 42'
touch app.c
expect 0 alone ". $script; cmake --build $PWD/build; gadget-tool"
expect 0 underpin exec -- cc app.c -lgadget -o again
never_says warning

id=$(underpin env --json | jq --raw-output '.repairs[0].id')
expect 2 underpin undo "$id"
says 'is kept'
rm -r ~/.cache
expect 0 underpin undo --json
json '"\(.was_kept) \(.removed)"' 'true []'
nothing_kept
same "$(alone "$PWD/build/app")" 'gadget 42'
expect 0 underpin exec -- cmake --build build

# Once root has installed the packages, no copy and no variable is left.
expect 0 underpin keep --yes --no-rerun --json
json .outcome applied
printf '#!/bin/sh\necho installed 1:1.0\n' >"$scratch/bin/dpkg-query"
chmod +x "$scratch/bin/dpkg-query"
expect 1 underpin keep --yes -- gadget-tool
says "the machine's own libgadget-dev"
expect 0 alone ". $script; gadget-tool"
expect 0 underpin keep --yes --json -- true
json '"\(.install_command) \(.activation_script)"' ' null'
same "$(underpin exec -- printenv CMAKE_PREFIX_PATH || true)" ''
rm "$scratch/bin/dpkg-query"

# A later repair comes off first, and --all takes everything.
make_library later/liblater.so ''
make_program late 'int main() {}' later/liblater.so
repairs missing-library ./late
expect 0 underpin undo --json
json '"\(.was_kept) \(.removed[].subject)"' 'false liblater.so'
expect 0 underpin undo --all
nothing_kept
left_nothing

# Meson stores the search path of pkg-config, which must follow the packages each time.
next_project
make_widget_debs
make_widget_project
printf "project('app', 'c')\nexecutable('app', 'app.c', dependencies: dependency('widget'))\n" >meson.build
expect 0 underpin fix --yes -- sh -c 'meson setup build && ninja -C build'
expect 1 underpin keep --yes -- false
expect 0 underpin exec -- ninja -C build reconfigure all
expect 0 underpin keep --yes --json
script=$(jq --raw-output .activation_script "$stdout")
rm -r ~/.cache
expect 0 alone ". $script; ninja -C $PWD/build reconfigure all; $PWD/build/app"
expect 0 underpin undo
expect 0 underpin exec -- ninja -C build reconfigure all
same "$(alone "$PWD/build/app")" 'widget 42'
