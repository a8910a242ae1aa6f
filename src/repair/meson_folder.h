#pragma once

#include "system/environment.h"

namespace underpin {

bool is_meson_folder(const fs::path& folder);

/// Has Meson configure a folder again, with the PKG_CONFIG_PATH of `environment` in place of what
/// it has from the store, and without what it remembers of its checks. Compilers, flags and options
/// stay. If Meson is absent or fails, the folder stays usable and the next build tries again.
void refresh_meson_folder(const fs::path& folder, const Environment& environment);

}  // namespace underpin
