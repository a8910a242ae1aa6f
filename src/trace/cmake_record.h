#pragma once

#include "cmake/project.h"
#include "model/miss.h"

namespace underpin {

/// Adds what the cache of a CMake build folder has left NOTFOUND. find_library lists folders, so it
/// makes no failed call; and CMake's errors name the variable, not the file.
void add_cmake_record(Misses& misses, const fs::path& build_folder);

}  // namespace underpin
