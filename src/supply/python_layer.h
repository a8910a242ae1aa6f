#pragma once

#include "system/files.h"

namespace underpin {

// A layer of Python packages is laid out like the environment that it lies over, with links to the
// rest of that. So a search path such as $ORIGIN/../../nvidia/cublas/lib leads to the layer's copy
// if it has one, and else to the environment's.

/// Where the layer in `prefix` has the packages that lie over `site`.
fs::path site_in_layer(const fs::path& prefix, const fs::path& site);

/// Adds those links, and what shows the packages to Python, to a draft that has the packages.
void complete_python_layer(const fs::path& draft, const fs::path& site);

/// A library of a layer that the environment's binaries have to be led to.
struct LayerLibrary {
  fs::path path;
  bool replaces = false;  ///< the environment has another file in its place
};

/// None if the layer has extension modules, which find their libraries by themselves.
std::vector<LayerLibrary> libraries_to_expose(const fs::path& prefix, const fs::path& site);

}  // namespace underpin
