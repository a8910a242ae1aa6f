# The libraries that underpin links, as the interface target underpin_dependencies.
#
# Debian ships fmt and toml++ as shared libraries only, so both are used header-only, each from one
# source file. CLI11 and nlohmann-json are header-only by nature.

add_library(underpin_dependencies INTERFACE)

foreach(header CLI/CLI.hpp fmt/format.h nlohmann/json.hpp toml++/toml.h archive.h expat.h
               nettle/sha2.h)
  string(MAKE_C_IDENTIFIER "${header}_DIR" directory)
  find_path(${directory} ${header})
  if(NOT ${directory})
    message(FATAL_ERROR "${header} is not installed; scripts/setup installs what the build needs")
  endif()
  target_include_directories(underpin_dependencies SYSTEM INTERFACE ${${directory}})
endforeach()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED re2)

if(UNDERPIN_STATIC)
  # A static link must also name what RE2 (Abseil, from 2023 on) and libarchive use.
  set(libraries ${RE2_STATIC_LIBRARIES} archive expat nettle zstd lzma lz4 bz2 z acl)
  list(REMOVE_ITEM libraries atomic m pthread rt)
  list(REMOVE_DUPLICATES libraries)
  list(TRANSFORM libraries REPLACE "(.+)" "-l:lib\\1.a")
  target_link_libraries(underpin_dependencies INTERFACE
                        -Wl,--start-group ${libraries} -Wl,--end-group Threads::Threads)
else()
  target_link_libraries(underpin_dependencies INTERFACE
                        ${RE2_LIBRARIES} archive expat nettle Threads::Threads)
endif()
