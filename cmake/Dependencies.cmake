# The libraries that underpin links, as the interface target underpin_dependencies.
#
# Debian ships fmt and toml++ as shared libraries only, so both are used header-only, each from one
# source file. CLI11 and nlohmann-json are header-only by nature.

add_library(underpin_dependencies INTERFACE)
set(missing "")

foreach(header CLI/CLI.hpp fmt/format.h nlohmann/json.hpp toml++/toml.h archive.h expat.h
               nettle/sha2.h)
  string(MAKE_C_IDENTIFIER "${header}_DIR" directory)
  find_path(${directory} ${header})
  if(${directory})
    target_include_directories(underpin_dependencies SYSTEM INTERFACE ${${directory}})
  else()
    list(APPEND missing ${header})
  endif()
endforeach()

find_package(Threads REQUIRED)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(RE2 QUIET re2)
else()
  list(APPEND missing pkg-config)
endif()
if(NOT RE2_FOUND)
  list(APPEND missing re2.pc)
endif()

if(UNDERPIN_STATIC)
  # A static link must also name what RE2 (Abseil, from 2023 on) and libarchive use.
  set(libraries ${RE2_STATIC_LIBRARIES} archive expat nettle zstd lzma lz4 bz2 z acl)
  list(REMOVE_ITEM libraries atomic m pthread rt)
  list(REMOVE_DUPLICATES libraries)
  set(archives "")
  foreach(name ${libraries})
    find_library(${name}_ARCHIVE lib${name}.a)
    if(${name}_ARCHIVE)
      list(APPEND archives ${${name}_ARCHIVE})
    else()
      list(APPEND missing lib${name}.a)
    endif()
  endforeach()
  target_link_libraries(underpin_dependencies INTERFACE
                        -Wl,--start-group ${archives} -Wl,--end-group Threads::Threads)
else()
  target_link_libraries(underpin_dependencies INTERFACE
                        ${RE2_LIBRARIES} archive expat nettle Threads::Threads)
endif()

if(missing)
  list(JOIN missing ", " files)
  list(JOIN debian_libraries " " packages)
  # CMake does not wrap a line that starts with a space.
  message(FATAL_ERROR " The build cannot find ${files}.\n"
    " On Debian or Ubuntu, run scripts/build, or: sudo apt-get install pkg-config ${packages}\n"
    " Elsewhere, install the packages that have those files, or use a wheel or tarball that was built on Debian.")
endif()
