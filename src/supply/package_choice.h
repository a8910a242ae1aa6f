#pragma once

#include "model/finding.h"
#include "packages/distribution.h"

namespace underpin {

/// A need, and the package of the distribution that meets it.
struct MatchedNeed {
  Need need;
  PackageMatch match;
};

/// The distribution's packages for a set of needs.
struct PackageChoice {
  std::vector<MatchedNeed> needs;
  PackageBuilds wanted;  ///< the packages that have the files
  Packages closure;      ///< with their dependencies, in versions that go with the earlier packages
};

/// Solves all requests together, and with the packages that the project has from `earlier` repairs.
/// Nothing unless a package meets the first request. The others are left out if they have no
/// package, or conflict with it. Throws Error.
std::optional<PackageChoice> choose_packages(const std::vector<UnpackPackage>& requests,
                                             const Packages& earlier, Distribution& distribution);

}  // namespace underpin
