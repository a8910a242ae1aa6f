#pragma once

#include "model/effects.h"
#include "supply/prefix_contents.h"

namespace underpin {

/// Lays the packages out in `draft`, so that they work as an install would once that is renamed to
/// `prefix`. Files are hard links to the trees, except those that have to name the prefix.
void lay_out_prefix(const std::vector<PackageTree>& packages, PrefixContents::Kind kind,
                    const fs::path& draft, const fs::path& prefix);

/// What leads tools to all that the prefix has. Each comes last on its search path.
std::vector<Exposure> exposures_of_prefix(const fs::path& prefix);

/// Where the packages in a prefix of any origin keep libraries.
Paths library_folders_of(const fs::path& prefix);

/// The sonames in `folder` that the loader does not find in `environment`.
Strings sonames_to_expose(const fs::path& folder, const Environment& environment);

}  // namespace underpin
