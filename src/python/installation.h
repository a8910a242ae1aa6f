#pragma once

#include <map>
#include <optional>
#include <string>

#include "python/extension_name.h"
#include "python/redirects.h"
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

  /// Where the hooks of editable installs find their modules.
  Redirects editable;

  /// The other code that .pth and .start files run, which may install finders of its own.
  Strings hooks;

  /// `name` is a path, a program on PATH, or empty for the one that choose_python() gives. An Error
  /// if it is no CPython 3.
  static PythonInstallation find(const std::string& name, const Environment& environment,
                                 const Root& root);
};

}  // namespace underpin
