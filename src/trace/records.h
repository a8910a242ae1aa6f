#pragma once

#include "cmake/project.h"
#include "model/miss.h"

namespace underpin {

/// Adds the failed searches and checks in a CMake build folder's cache.
/// find_library lists folders, so it
/// makes no failed call; and CMake's errors name the variable, not the file.
void add_cmake_record(Misses& misses, const fs::path& build_folder);

/// Adds the probes that Autoconf or Meson has reported as failed in `text`. One that is answered
/// from a cache makes no call.
void add_reported_probes(Misses& misses, std::string_view text);

}  // namespace underpin
