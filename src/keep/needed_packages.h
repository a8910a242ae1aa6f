#pragma once

#include "repair/layer.h"

namespace underpin {

/// What repairs have supplied, by name, for a machine that has no underpin.
struct NeededPackages {
  Packages of_distribution;
  Packages of_conda;         ///< programs and libraries, which had a prefix of their own
  Packages of_conda_python;  ///< those that lay over an environment
  Packages wheels;
  /// Those whose packages no package manager has: an earlier release's, or a build from source.
  Layers unnamed;

  /// Of two versions of a package, the later counts.
  explicit NeededPackages(const Layers& layers);

  /// One line for apt or dnf, with sudo. Empty if the distribution has none of them.
  std::string root_command(const Environment& environment) const;
};

/// NAME, `separator` and VERSION for each.
Strings releases_of(const Packages& packages, std::string_view separator);

}  // namespace underpin
