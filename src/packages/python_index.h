#pragma once

#include "packages/package.h"

namespace underpin {

/// PyPI, or whatever indexes the user has configured. Their own pip or uv solves, downloads and
/// unpacks, so its settings and logins hold. Only wheels are taken, so no package's code runs.
class PythonIndex {
 public:
  /// Without `uv`, the Python's own pip is used. `environment` may have layers.
  PythonIndex(fs::path python, std::optional<fs::path> uv, const Environment& environment,
              Progress progress);

  /// What would be installed for `wanted`, given what is there and the `constraints`. An Error if
  /// nothing fits.
  Packages solve(const Strings& wanted, const Strings& constraints) const;

  /// The wheel of each `NAME==VERSION` that this Python takes.
  Packages wheels_of(const Strings& releases) const;

  /// Unpacks into `site` wheels that have the hashes of `packages`, and nothing else.
  void unpack(const Packages& packages, const fs::path& site) const;

 private:
  /// The arguments of `pip VERB`, or of `uv pip VERB`.
  Captured run(const std::string& verb, const Strings& arguments, const Strings& wanted) const;
  Packages report_of_pip(Strings arguments, const Strings& wanted) const;

  fs::path python_;
  Environment environment_;
  Progress progress_;
  std::optional<fs::path> uv_;
};

}  // namespace underpin
