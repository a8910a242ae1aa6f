#pragma once

#include "model/need.h"
#include "system/environment.h"

namespace underpin {

/// A library of PyTorch or its kin works only with the rest of its own installation, the Python
/// code included. Says why `library` must not be loaded for `need`, as the end of a sentence that
/// starts with its path; nothing if it is no such library, or is the importer's own.
std::optional<std::string> objection_to_framework(const fs::path& library, const Need& need,
                                                  const Environment& environment);

/// The same for a library to link or a CMake package, which must be of the Python on PATH if it is
/// of any.
std::optional<std::string> objection_to_building_with(const fs::path& file, Need need,
                                                      const Environment& environment);

}  // namespace underpin
