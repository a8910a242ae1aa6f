#pragma once

#include "packages/package.h"

namespace underpin {

/// Calls `use` with each package and its archive, once that is known to be the right one. The
/// archives are kept under `folder`, and removed after use. Throws Error.
void download_each(Packages packages, PackageSource& source, const fs::path& folder,
                   const Progress& progress,
                   const std::function<void(const Package&, const fs::path& archive)>& use);

}  // namespace underpin
