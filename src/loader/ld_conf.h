#pragma once

#include "system/root.h"

namespace underpin {

/// The folders that ldconfig is told to put into the cache, without symlinks.
Paths configured_folders(const Root& root);

}  // namespace underpin
