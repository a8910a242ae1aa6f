#pragma once

#include "packages/package.h"
#include "packages/ranking.h"

namespace underpin {

using PackageBuilds = std::vector<PackageBuild>;

/// apt or dnf, whose packages are made to be installed together.
class Distribution : public PackageSource {
 public:
  /// The package of the machine's own release that has the file. An Error if the manager cannot be
  /// asked.
  virtual std::optional<PackageMatch> match(const Need& need) = 0;

  /// The packages, and the dependencies that the machine lacks. Throws Error.
  virtual Packages solve(const PackageBuilds& packages) = 0;

  /// What solve() gives for each.
  virtual std::vector<Packages> solve_each(const std::vector<PackageBuilds>& requests) {
    std::vector<Packages> closures;
    std::ranges::transform(requests, std::back_inserter(closures),
                           [this](const PackageBuilds& packages) { return solve(packages); });
    return closures;
  }

  virtual std::string install_command(const PackageBuilds& packages) const = 0;

  /// True once after each download that a source has refused. solve() then goes without that
  /// source.
  virtual bool has_lost_source() { return false; }
};

}  // namespace underpin
