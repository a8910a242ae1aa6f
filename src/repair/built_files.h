#pragma once

#include "loader/loader.h"
#include "repair/activation.h"
#include "repair/project.h"

namespace underpin {

/// A program or library that loads from underpin's cache. The linker writes the folder of a library
/// into what it builds, so such a file needs the cache even after its repair is gone.
struct BuiltFile {
  fs::path path;
  Paths libraries;  ///< those in the cache, as the loader spells them
};

struct BuiltFiles {
  std::vector<BuiltFile> files;
  bool is_complete = true;  ///< the search has reached no limit
};

/// Those under `folder`, when they are started with `environment`.
BuiltFiles files_loading_from_cache(const fs::path& folder, const Environment& environment);

/// The files that were built for a project and load a library of `leaving`, which are some of its
/// `layers`.
Paths files_loading_from(const Layers& leaving, const Layers& layers, const Project& project,
                         const Environment& environment);

/// A program or library that loads a library of a repair.
struct DependentFile {
  fs::path path;
  Strings lacking = {};  ///< the sonames that it cannot load without the repair's variables

  bool runs_alone() const { return lacking.empty(); }
};

using DependentFiles = std::vector<DependentFile>;

/// The project's files, and the installed ones, that load a library because of `changes`. Each is
/// judged for a start with `environment` alone.
DependentFiles files_depending_on(const Changes& changes, const Project& project,
                                  const Environment& environment);

/// The sonames that `file` cannot find, or finds only in a version that is too old.
Strings libraries_lacked_by(const fs::path& file, Loader& loader);

}  // namespace underpin
