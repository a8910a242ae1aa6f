#pragma once

#include <optional>
#include <string>

#include "model/need.h"
#include "system/environment.h"

namespace underpin {

/// The distribution's package manager. knowledge/distributions.toml explains the fields.
struct PackageManager {
  std::string program;  ///< empty if the machine has none that is known
  std::string install = {};
  std::string search = {};
  std::string names = {};

  /// The first that is on PATH.
  static PackageManager find(const Environment& environment);
  static PackageManager called(const std::string& program);

  /// The packages that the knowledge base gives for a file or a library's name.
  Strings known_packages(const std::string& name) const;

  /// What the manager takes in place of a package that has the file; empty if it has no such thing.
  std::string capability_for(const Need& need) const;
};

/// micromamba, mamba or conda.
std::optional<fs::path> find_conda_tool(const Environment& environment);

}  // namespace underpin
