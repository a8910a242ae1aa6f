#pragma once

#include "cmake/project.h"
#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// The CMake build folder that the log or the command names, if it is on this machine.
std::optional<fs::path> build_folder_of(const Failure& failure);

/// The entries of that folder's cache; none if there is no such folder.
CmakeCache cmake_cache_of(const Failure& failure);

/// Has that folder, if there is one, forget the cache entries that match `patterns`.
void refresh_cache(Effects& effects, Strings patterns, const Failure& failure);

/// The first cause in config.log, or in CMake's own log, if the output points at one.
std::optional<Finding> cause_in_configure_logs(const Failure& failure);

/// Says what CMakeCache.txt remembers that is gone.
void check_stale_cache(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
