#!/usr/bin/env bash
# A missing target is an error exactly when plain cmake fails for it.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

mkdir cmake core
cat >cmake/ssl.cmake <<'END'
function(export_as name)
  add_library(kit::${name} INTERFACE IMPORTED GLOBAL)
endfunction()
foreach(part ssl crypto)
  export_as(${part})
endforeach()
END
echo 'int main(void) { return 0; }' >core/main.c
cat >core/CMakeLists.txt <<'END'
add_executable(core main.c)
set(secure kit::ssl)
target_link_libraries(core PRIVATE ${secure} m)
END

# agrees STATUS LINE...: on a project with these lines, cmake and audit both exit with STATUS.
agrees() {
  printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(Kit C)' "${@:2}" \
    'add_subdirectory(core)' >CMakeLists.txt
  [[ ! -d build ]] || sed -i '/^WITH_/d' build/CMakeCache.txt
  expect "$1" cmake -S . -B build
  expect "$1" underpin audit --json
}

ssl='include(cmake/ssl.cmake)'
agrees 0 "$ssl"
agrees 1 'if(WITH_RPC)' "$ssl" 'endif()'
first_finding missing-target kit::ssl
json '.findings[0].evidence | map("\(.file):\(.line)") | join(" ")' \
  'core/CMakeLists.txt:3 cmake/ssl.cmake:2'
says 'configure so that WITH_RPC is true'
agrees 0 'option(WITH_RPC "" ON)' 'if(WITH_RPC)' "$ssl" 'endif()'
agrees 1 'option(WITH_GPU "" OFF)' 'if(WITH_GPU OR WIN32)' 'set(rpc ON)' 'endif()' \
  'if(rpc)' "$ssl" 'endif()'
agrees 0 'if(CMAKE_SYSTEM_NAME MATCHES "Lin" AND NOT APPLE)' 'set(rpc ON)' 'endif()' \
  'if(rpc)' "$ssl" 'endif()'
agrees 0 'macro(detect)' 'set(rpc ON)' 'endmacro()' 'detect()' 'if(rpc)' "$ssl" 'endif()'
agrees 0 'find_program(shell sh)' 'if(shell)' "$ssl" 'endif()'
agrees 0 'if(NOT WITH_RPC)' 'return()' 'endif()' "$ssl"
agrees 1
says 'the file that defines it is never read'
agrees 1 "$ssl" 'link_libraries(kit::sll)'
first_finding missing-target kit::sll
says 'no branch defines it'
agrees 0 "$ssl" 'find_package(Threads)' 'link_libraries(Threads::Threads)'
agrees 0 "$ssl" 'if(TARGET kit::extra)' 'link_libraries(kit::extra)' 'endif()'

# What `sync` defines is known from the manifest.
cp -r "$repository/examples/pinned-libraries" synced
expect 0 underpin audit --json synced
json '.findings | length' 0

# A part of a project links what the rest defines.
agrees 0 "$ssl"
expect 0 underpin audit --json core
json '.findings | length' 0
sed -i '1i project(Core C)' core/CMakeLists.txt
expect 0 underpin audit --json core/
json '.findings | length' 0

# A submodule that is not checked out may define any target.
printf '%s\n' 'project(Kit C)' 'add_subdirectory(absent)' 'link_libraries(kit::io)' >CMakeLists.txt
expect 0 underpin audit --json
json '.findings | map("\(.severity) \(.subject)") | join(",")' 'warning kit::io'
