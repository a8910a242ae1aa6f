#pragma once

#include "python/installation.h"

namespace underpin {

// What Python's `site` module does at start-up: it adds each folder of installed packages that
// exists to the search path, and then what the .pth and .start files in it name.

/// For a virtual environment, or ~/.local.
void add_site_folders_under(PythonInstallation& python, const fs::path& prefix, const Root& root);

/// For the installation that has the standard library.
void add_system_site_folders(PythonInstallation& python, const Root& root);

/// For a prefix of repairs, which names itself on PYTHONPATH; see probes/sitecustomize.py.
void add_site_folders_of_repairs(PythonInstallation& python, const Root& root);

/// For layers of Python packages, which name themselves in the same way.
void add_site_folders_of_layers(PythonInstallation& python, const Root& root);

// Below the prefix of a repair.

inline constexpr std::string_view python_hook_folder = "underpin/python";
/// It has a link to each of the layer's own packages.
inline constexpr std::string_view layer_site_folder = "underpin/site-packages";
/// A text file with the path of the folder of packages that the layer lies over.
inline constexpr std::string_view layer_base_file = "underpin/over";

inline bool is_site_of_layer(const fs::path& site) {
  return site.native().ends_with(layer_site_folder);
}

/// Empty if `site` is no layer's.
fs::path site_below_layer(const fs::path& site, const Root& root = {});

/// The folder above lib/, for a folder such as PREFIX/lib/python3.11/site-packages.
inline fs::path prefix_of_site(const fs::path& site) {
  return site.parent_path().parent_path().parent_path();
}

/// The site-packages folder or the wheel that `path` lies in.
std::optional<fs::path> site_folder_above(const fs::path& path);

}  // namespace underpin
