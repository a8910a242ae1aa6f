#pragma once

#include "repair/layer.h"
#include "system/environment.h"

namespace underpin {

/// A program or library that loads from underpin's cache. The linker writes the folder of a library
/// into what it builds, so such a file needs the cache even after its repair is gone.
struct BuiltFile {
  fs::path path;
  Paths libraries;  ///< those in the cache, as the loader spells them
};

/// Those under `folder`, when they are started with `environment`.
std::vector<BuiltFile> files_loading_from_cache(const fs::path& folder,
                                                const Environment& environment);

/// The files of a project that load a library of `leaving`, which are some of its `layers`.
Paths files_loading_from(const Layers& leaving, const Layers& layers, const fs::path& project_root,
                         const Environment& environment);

}  // namespace underpin
