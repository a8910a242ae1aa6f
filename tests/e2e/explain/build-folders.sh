#!/usr/bin/env bash
# The checks read a project's CMake files, its cache and config.log.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

mkdir -p cmake/external
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(kit C)
option(ENABLE_NET "" OFF)
if(ENABLE_NET)
  include(${CMAKE_SOURCE_DIR}/cmake/external/ssl.cmake)
endif()
add_executable(app app.c)
target_link_libraries(app kit::ssl)
END
echo 'add_library(kit::ssl INTERFACE IMPORTED)' >cmake/external/ssl.cmake
echo 'cmake -DENABLE_NET=ON -B build' >build.sh
echo 'int main() {}' >app.c
expect 1 underpin run --json -- cmake -B build
first_finding missing-target kit::ssl
says 'it is defined at cmake/external/ssl.cmake:1'
says 'CMakeLists.txt:5 reaches that file only if ENABLE_NET'
says 'configure using build.sh'
follow_remedy
expect 0 cmake -B build

mv build moved
expect 1 underpin run --json -- cmake -B moved
first_finding stale-build-cache ''
follow_remedy
expect 0 cmake -B moved -DENABLE_NET=ON

need_program autoconf
printf 'AC_INIT([kit], [1])\nAC_PROG_CC\nAC_OUTPUT\n' >configure.ac
autoconf
./configure LIBS=-labsent >configure.out 2>&1 || true
expect 1 underpin explain --json --log-only configure.out
first_finding undetermined ''
expect 1 underpin explain --json configure.out
first_finding missing-link-library absent
json '.findings[0].evidence[0].file' config.log

printf 'AC_INIT([kit], [1])\nAC_CHECK_HEADERS([absent.h])\nCFLAGS=-fabsent\nAC_CHECK_FUNCS([poll])\nCFLAGS=\nAC_CHECK_FUNCS([read])\n' >configure.ac
autoconf --force
./configure >/dev/null
expect 0 underpin explain config.log
