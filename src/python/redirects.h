#pragma once

#include <map>
#include <optional>
#include <string>

#include "python/module_finder.h"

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

/// An empty one if no hook knows the module.
const Redirect& redirect_for(const Redirects& redirects, const std::string& name);

/// Where Python finds the module with that full name: through the hooks, or in `folders`.
std::optional<ModuleFile> find_module(const std::string& name, const Paths& folders,
                                      const Redirects& redirects, ModuleFinder& finder,
                                      const Root& root);

}  // namespace underpin
