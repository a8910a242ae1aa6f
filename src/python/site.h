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

inline constexpr std::string_view python_hook_folder = "underpin/python";

/// The site-packages folder or the wheel that `path` lies in.
std::optional<fs::path> site_folder_above(const fs::path& path);

}  // namespace underpin
