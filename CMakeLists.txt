cmake_minimum_required(VERSION 3.22)

file(STRINGS cmake/debian-libraries.txt debian_libraries)
include(cmake/PipToolchain.cmake)

project(underpin VERSION 0.1.0 LANGUAGES CXX)

option(UNDERPIN_STATIC "Link underpin as one static executable" ON)
option(UNDERPIN_WERROR "Treat compiler warnings as errors" OFF)
option(UNDERPIN_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/Dependencies.cmake)
include(cmake/Sources.cmake)

# A plain char is unsigned on Arm. With -fsigned-char, text is read alike on every processor.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers
                    -fsigned-char -ffunction-sections -fdata-sections
                    $<$<BOOL:${UNDERPIN_WERROR}>:-Werror>)

# GCC spends much of its time on collecting its garbage, unless it may use 512 MB first.
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(--param=ggc-min-heapsize=524288)
endif()

set(knowledge ${PROJECT_SOURCE_DIR}/knowledge)
file(GLOB_RECURSE knowledge_names RELATIVE ${knowledge} CONFIGURE_DEPENDS knowledge/*.toml)
list(TRANSFORM knowledge_names PREPEND ${knowledge}/ OUTPUT_VARIABLE knowledge_files)
add_custom_command(
  OUTPUT embedded_knowledge.cc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${knowledge} "-DFILES=${knowledge_names}"
          -DOUTPUT=embedded_knowledge.cc -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${knowledge_files} cmake/Embed.cmake
  VERBATIM)

include(cmake/Probes.cmake)

# These folders read large logs, binaries, indexes and sources. The others mostly wait for programs
# and the disk, so a release optimises them for size, which takes the compiler less time.
set(hot_folders audit base cmake elf knowledge loader logs packages python system)
file(GLOB cold_folders RELATIVE ${PROJECT_SOURCE_DIR}/src CONFIGURE_DEPENDS src/*)
list(REMOVE_ITEM cold_folders ${hot_folders} main.cc)

add_library(underpin_settings INTERFACE)
target_include_directories(underpin_settings INTERFACE src)
target_compile_definitions(underpin_settings INTERFACE UNDERPIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(underpin_settings INTERFACE underpin_dependencies)
# CMake compiles objects as if for a shared library, in which GCC would inline no public function.
target_compile_options(underpin_settings INTERFACE -fPIE)

foreach(part hot cold)
  add_library(underpin_${part} OBJECT)
  list(TRANSFORM ${part}_folders PREPEND src/)
  underpin_add_folders(underpin_${part} ${${part}_folders})
  target_link_libraries(underpin_${part} PRIVATE underpin_settings)
  target_precompile_headers(underpin_${part} PRIVATE <algorithm> <filesystem> <functional> <map>
    <memory> <optional> <ranges> <set> <string> <variant> <vector>)
endforeach()
# With -Os, GCC takes a checked std::optional for uninitialised.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  target_compile_options(underpin_cold PRIVATE -Os $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()

add_library(underpin_embedded OBJECT embedded_knowledge.cc ${embedded_probes})
set_target_properties(underpin_embedded PROPERTIES UNITY_BUILD OFF)
target_link_libraries(underpin_embedded PRIVATE underpin_settings)
add_dependencies(underpin_embedded cuda_probe watcher variables)

# The hot objects come first, because the linker keeps the first copy of each template.
add_library(underpin_core INTERFACE)
target_sources(underpin_core INTERFACE $<TARGET_OBJECTS:underpin_hot>
               $<TARGET_OBJECTS:underpin_cold> $<TARGET_OBJECTS:underpin_embedded>)
target_link_libraries(underpin_core INTERFACE underpin_settings)

add_executable(underpin src/main.cc)
target_link_libraries(underpin PRIVATE underpin_core)
target_link_options(underpin PRIVATE -Wl,--gc-sections $<$<CONFIG:Release>:-s>
                    $<$<BOOL:${UNDERPIN_STATIC}>:-static-pie>)

include(cmake/Install.cmake)

if(UNDERPIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
