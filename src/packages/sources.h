#pragma once

#include <map>
#include <memory>

#include "packages/distribution.h"

namespace underpin {

/// The package managers of a machine. Each is made when it is first asked, and keeps its index.
class PackageSources {
 public:
  PackageSources(Environment environment, Progress progress)
      : environment_(std::move(environment)), progress_(std::move(progress)) {}

  /// apt or dnf, whichever manages this machine's packages; nothing for any other manager.
  std::optional<Origin> distribution_origin() const;

  /// For any other manager it is an apt that has nothing.
  Distribution& distribution();

  PackageSource& of(Origin origin);

 private:
  Environment environment_;
  Progress progress_;
  std::map<Origin, std::unique_ptr<PackageSource>> sources_;
};

}  // namespace underpin
