#pragma once

#include "system/files.h"

namespace underpin {

/// A top-level package in a folder of installed ones.
struct InstalledPackage {
  fs::path site;
  std::string name;

  bool operator==(const InstalledPackage&) const = default;

  fs::path folder() const { return site / name; }

  /// From its .dist-info or .egg-info; empty if it has none, as a checkout has not.
  std::string version() const;

  /// "torch 2.5.1".
  std::string title() const;
};

/// The installed modules that the last traceback in `text` runs through, outermost first.
Strings modules_in_traceback(std::string_view text, const Paths& sites);

/// "a.b" for a/b.py, a/b/__init__.py and a/b.abi3.so.
std::string module_of_path(const fs::path& relative_to_site);

/// The packages whose files the last traceback in `text` runs through, innermost first.
std::vector<InstalledPackage> packages_in_traceback(std::string_view text, const Paths& sites);

}  // namespace underpin
