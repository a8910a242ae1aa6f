cmake_minimum_required(VERSION 3.22)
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

add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections $<$<BOOL:${UNDERPIN_WERROR}>:-Werror>)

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

add_library(underpin_core STATIC embedded_knowledge.cc ${embedded_probes})
underpin_add_folders(underpin_core src)
set_source_files_properties(${PROJECT_BINARY_DIR}/embedded_knowledge.cc
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(underpin_core cuda_probe watcher)
target_include_directories(underpin_core PUBLIC src)
target_compile_definitions(underpin_core PUBLIC UNDERPIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(underpin_core PUBLIC underpin_dependencies)
target_precompile_headers(underpin_core PRIVATE
  <algorithm> <filesystem> <functional> <map> <memory> <optional> <set> <string> <variant> <vector>)

add_executable(underpin src/main.cc)
target_link_libraries(underpin PRIVATE underpin_core)
target_link_options(underpin PRIVATE -Wl,--gc-sections $<$<CONFIG:Release>:-s>
                    $<$<BOOL:${UNDERPIN_STATIC}>:-static-pie>)

include(cmake/Install.cmake)

if(UNDERPIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
