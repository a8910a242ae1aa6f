#!/usr/bin/env bash
# docs/guides/mindspore.md shows what underpin prints.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../guide.sh
source "$repository/tests/e2e/guide.sh"

mkdir cmake
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(MindSpore C)
option(ENABLE_CPU "" OFF)
if(ENABLE_CPU)
  include(cmake/openssl.cmake)
endif()
add_library(core core.c)
target_link_libraries(core mindspore::ssl)
END
echo 'add_library(mindspore::ssl INTERFACE IMPORTED)' >cmake/openssl.cmake
echo 'cmake -DENABLE_CPU=ON -B build' >build.sh
echo 'int core;' >core.c
replays mindspore.md 'The IDE cannot configure it' 1 1 0

cat >cast.log <<'END'
[ERROR] DEVICE(1510258,7f148dd97180,python):2023-02-28-08:35:02.149.178 [mindspore/ccsrc/plugin/device/cpu/hal/device/cpu_device_address.cc:166] SyncDeviceToHost] Types not match. Device type: Bool, host type: Float32!
Traceback (most recent call last):
  File "cast.py", line 9, in <module>
RuntimeError: SyncDeviceToHost failed.
END
replays mindspore.md 'It builds, and a cast fails' 1
