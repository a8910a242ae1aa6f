#pragma once

#include "base/format.h"

namespace underpin {

/// A command and its output may hold secrets, so what keeps them is for its owner only.

/// Does nothing to a file that is absent, or someone else's.
void make_private(const fs::path& path) noexcept;

void make_private_folder(const fs::path& path);

}  // namespace underpin
