#pragma once

#include "system/environment.h"

namespace underpin {

inline bool is_conda_prefix(const fs::path& prefix) { return is_folder(prefix / "conda-meta"); }

/// The environments that conda and its kin have noted in the home folder.
Paths registered_conda_prefixes(const fs::path& home);

}  // namespace underpin
