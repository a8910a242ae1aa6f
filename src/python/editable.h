#pragma once

#include <map>
#include <string>

#include "system/root.h"

namespace underpin {

/// Where the import hook of an editable install says that a module is.
struct Redirect {
  fs::path file;       ///< empty for a namespace package, or if `stem` tells
  fs::path stem = {};  ///< a package's folder, or a module's file without its ending
  Paths folders = {};  ///< where a package's submodules are
  bool precedes_search_path = false;

  /// If the hook builds the project before it answers, the files without which that build fails.
  Paths rebuild_needs = {};
};

/// By the full names of their modules.
using Redirects = std::map<std::string, Redirect>;

/// Adds the tables that setuptools, scikit-build-core, meson-python or the `editables` library have
/// written into the module `hook`. False if it is none of theirs.
bool read_editable_hook(Redirects& redirects, const fs::path& hook, const Root& root);

}  // namespace underpin
