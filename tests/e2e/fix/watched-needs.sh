#!/usr/bin/env bash
# fix supplies what a build looked for, whatever its words, and nothing that it did not want.
# shellcheck source=../lib.sh disable=SC2016
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$(dirname "$0")/../packages.sh"

make_widget_debs
for name in gizmo doodad; do
  stage "usr/include/$name/$name.h" ''
  make_deb "lib$name-dev"
done
for name in docmaker fastasm slowasm; do
  stage_script "usr/bin/$name" true
  make_deb $name
done
stage usr/share/perl5/Text/Sprocket.pm '1;'
make_deb libtext-sprocket-perl
stage usr/lib/python3/dist-packages/sprocket.py ''
make_deb python3-sprocket

# script LINE...: a new project, whose configure first misses a tool that it can do without.
script() {
  next_project
  printf '%s\n' '#!/bin/sh' 'has() { echo "#include <$1>" | cc -E - >/dev/null 2>&1; }' \
    'die() { echo "$*"; exit 1; }' 'command -v docmaker || echo "checking for docmaker... no"' \
    'echo "checking for the rest... yes"' "$@" >configure
  chmod +x configure
}

# takes PACKAGES RUNS [COMMAND...]
takes() {
  (($# > 2)) || set -- "$@" ./configure
  expect 0 underpin fix --yes --json -- "${@:3}"
  json '"\(.outcome): \([.supplied[].package] | sort | join(" ")), \(.runs)"' "proved: $1, $2"
}

script 'has gizmo/gizmo.h || die "the turbo module wants the Gizmo library"'
takes libgizmo-dev 2
first_finding missing-header gizmo/gizmo.h
grep -qE 'the compiler looked for gizmo/gizmo.h in [0-9]+ folders; libgizmo-dev has it' "$stderr"
says 'was missing  gizmo/gizmo.h'
json '.install_command | endswith("sudo apt-get install libgizmo-dev")' true
! was_downloaded docmaker || fail "docmaker was fetched"

script 'pkg-config --exists widget || die "Sorry: no Widget"'
expect 1 underpin run -- ./configure
says 'libwidget-dev has it'
expect 0 underpin fix --yes --json --last
first_finding missing-package widget

# A list is met in one round, and of a choice the first is taken.
script 'has gizmo/gizmo.h || echo "error: gizmo is missing"' \
  'has doodad/doodad.h || die "error: doodad is missing"' 'has gizmo/gizmo.h'
takes 'libdoodad-dev libgizmo-dev' 2
script 'command -v fastasm || command -v slowasm || { echo "fastasm/slowasm not found"; seq 5; exit 1; }'
takes fastasm 2
json '.findings[0].evidence[0].text | contains("fastasm/slowasm")' true

# With no name to go by it is a guess, and a wrong one is taken back.
script 'has gizmo/gizmo.h; ok=$?' 'has doodad/doodad.h' '[ $ok = 0 ] || die "giving up"'
takes libgizmo-dev 3
first_finding undetermined ""
says 'that repair did not help, and is undone'
says 'running the command again (round 2)'
script 'has gizmo/gizmo.h' 'die "giving up"'
expect 1 underpin fix --yes -- ./configure
left_nothing

# Nor does a guess count as progress because it opens the way to more optional searches.
script 'has gizmo/gizmo.h && has doodad/doodad.h' 'die "giving up"'
expect 1 underpin fix --yes -- ./configure
left_nothing

script 'perl -MText::Sprocket -e 1 2>/dev/null || die "please get Text::Sprocket"'
takes libtext-sprocket-perl 2
script 'python3 -c "import sprocket" 2>/dev/null || die "this needs Sprocket for Python"'
takes python3-sprocket 2

# find_library makes no failed call, and the error names only its variable.
next_project
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(p NONE)
set(CMAKE_FIND_LIBRARY_PREFIXES lib)
set(CMAKE_FIND_LIBRARY_SUFFIXES .so)
find_library(ENGINE NAMES nonesuch widget PATH_SUFFIXES $ENV{triplet})
set(HAD_ENGINE ${ENGINE} CACHE STRING "a default that remembers the miss")
if(NOT HAD_ENGINE)
  message(FATAL_ERROR "Please set ENGINE")
endif()
END
takes libwidget-dev 2 cmake -B build

# An earlier run has cached the check, so this one makes no search.
next_project
printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(p C)' 'include(CheckIncludeFile)' \
  'check_include_file(gizmo/gizmo.h HAS_IT)' 'if(NOT HAS_IT)' 'message(FATAL_ERROR "gizmo is needed")' \
  'endif()' >CMakeLists.txt
expect 1 cmake -B build
takes libgizmo-dev 2 cmake -B build

# A warning above the error is not the error.
script 'command -v fastasm || echo "WARNING: fastasm not found"' 'die "error: give --board=NAME"'
expect 1 underpin fix --yes --json -- ./configure
first_finding undetermined ""
left_nothing

# The error of a Python script may be of any kind.
next_project
printf '%s\n' 'import shutil' 'if not shutil.which("fastasm"): raise ValueError("did not find FastASM")' >setup.py
takes fastasm 2 python3 setup.py

# A bug in the source is no reason to guess.
script 'has gizmo/gizmo.h' 'echo "int main() { return x; }" >a.c' 'cc a.c'
expect 1 underpin fix --yes --json -- ./configure
json '"\(.runs) \(.plans)"' '1 []'

next_project
echo 'module gears; end module' >gears.f90
mkdir -p "$staging/usr/lib/$triplet/fortran/gfortran-mod-15"
gfortran -fsyntax-only -J "$_" gears.f90
make_deb libgears-dev
echo 'program p; use gears; end program' >p.f90
takes libgears-dev 2 gfortran p.f90

# A search with two names takes the package that the other searches need anyway.
next_project
stage usr/include/sciencekit.h ''
make_library "$staging/usr/lib/$triplet/libsciencemaths.so" ''
make_deb libsciencekit-dev
make_library "$staging/usr/lib/$triplet/libothermaths.so" ''
make_deb libothermaths-dev
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(app C)
find_path(KIT_INCLUDE_DIR sciencekit.h)
find_library(KIT_MATHS_LIBRARY NAMES sciencemaths othermaths)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Kit REQUIRED_VARS KIT_INCLUDE_DIR KIT_MATHS_LIBRARY)
if(NOT Kit_FOUND)
  message(FATAL_ERROR "missing: KIT_INCLUDE_DIR KIT_MATHS_LIBRARY")
endif()
END
rm -r ~/.cache/underpin/apt
expect 0 underpin fix --yes --json -- cmake -B build
json '[.repairs[].packages[].name] | join(" ")' libsciencekit-dev

# The same where the search is in one of CMake's own modules.
if [[ ! -e /usr/include/gsl ]]; then
  next_project
  stage usr/include/gsl/gsl_sf.h ''
  make_library "$staging/usr/lib/$triplet/libgsl.so" ''
  make_library "$staging/usr/lib/$triplet/libgslcblas.so" ''
  make_deb libgsl-dev
  make_library "$staging/usr/lib/$triplet/libcblas.so" ''
  make_deb libcblas-dev
  printf 'cmake_minimum_required(VERSION 3.18)\nproject(app C)\nfind_package(GSL REQUIRED)\n' >CMakeLists.txt
  rm -r ~/.cache/underpin/apt
  expect 0 underpin fix --yes --json -- cmake -B build
  json '[.repairs[].packages[].name] | join(" ")' libgsl-dev
fi
