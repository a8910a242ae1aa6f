#!/usr/bin/env bash
# One round takes all that the build files are sure to ask for. With no command, fix finds the usual one.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$(dirname "$0")/../packages.sh"

for name in alpha beta gamma delta; do
  stage "usr/share/pkgconfig/$name.pc" "Name: $name
Description: test
Version: 2"
  make_deb "lib$name-dev"
done

# takes PACKAGES ARGUMENT...: in one round.
takes() {
  expect 0 underpin fix --yes --json "${@:2}"
  json '"\(.outcome): \([.supplied[].package] | sort | join(" ")), \(.runs)"' "proved: $1, 2"
}

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(p NONE)
option(EXTRAS "" OFF)
find_package(PkgConfig)
pkg_check_modules(A REQUIRED alpha)
pkg_check_modules(B REQUIRED beta>=1)
pkg_check_modules(D delta)
if(EXTRAS)
  pkg_check_modules(C REQUIRED gamma)
endif()
END
expect 2 underpin fix
says 'cmake -B build && cmake --build build -j'
says 'pass --yes to run that'
[[ ! -e build ]] || fail "it ran a command that nobody had agreed to"
takes 'libalpha-dev libbeta-dev'
expect 0 underpin undo --all
takes 'libalpha-dev libbeta-dev libgamma-dev' -- cmake -B other -DEXTRAS=ON

next_project
expect 2 underpin fix --yes
says 'this folder has no CMakeLists.txt'
printf '%s\n' "project('p')" "dependency('alpha')" "dependency('delta', required: false)" \
  "subdir('part')" >meson.build
mkdir part build
touch build/notes.txt
echo "dependency('beta', version: '>= 1')" >part/meson.build
takes 'libalpha-dev libbeta-dev'
says 'meson setup build-2 && ninja -C build-2'
! was_downloaded libdelta-dev || fail "an optional package was fetched"
