#pragma once

#include "system/files.h"

namespace underpin {

/// A submodule whose files are not there.
struct AbsentSubmodule {
  fs::path path;            ///< relative to the checkout
  bool has_folder = false;  ///< git leaves an empty one; without it, the entry may be a stale one
};

/// The values of `path` in the text of a .gitmodules, except those that lead out of its folder.
Paths submodule_paths(std::string_view text);

/// Nested ones too, to a depth of 8.
std::vector<AbsentSubmodule> find_absent_submodules(const fs::path& checkout);

}  // namespace underpin
