#pragma once

#include "python/redirects.h"

namespace underpin {

/// Adds the tables that setuptools, scikit-build-core, meson-python or the `editables` library have
/// written into the module `hook`. False if it is none of theirs.
bool read_editable_hook(Redirects& redirects, const fs::path& hook, const Root& root);

}  // namespace underpin
