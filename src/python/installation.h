#pragma once

#include <map>
#include <optional>
#include <string>

#include "python/extension_name.h"
#include "system/root.h"

namespace underpin {

/// A CPython 3, as its files describe it. It is never run: a broken one could not answer.
struct PythonInstallation {
  fs::path program;
  PythonAbi abi;
  fs::path standard_library;

  /// sys.path, without the working directory that `python -c` puts first.
  Paths search_path;

  /// The folders that hold installed packages, first the one that pip writes to.
  Paths site_folders;

  /// Where setuptools' editable installs keep their top-level modules.
  std::map<std::string, fs::path> editable;

  /// The `import` lines of .pth files, which may install finders that we know nothing of.
  Strings hooks;

  /// `name` is a path, a program on PATH, or empty for the one that choose_python() gives. An Error
  /// if it is no CPython 3.
  static PythonInstallation find(const std::string& name, const Environment& environment,
                                 const Root& root);
};

}  // namespace underpin
