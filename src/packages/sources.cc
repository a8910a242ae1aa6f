#include "packages/sources.h"

#include "machine/package_manager.h"
#include "packages/apt.h"
#include "packages/conda.h"
#include "packages/dnf.h"

namespace underpin {

std::optional<Origin> PackageSources::distribution_origin() const {
  const std::string program = PackageManager::find(environment_).program;
  if (program == "apt-get") {
    return Origin::apt;
  }
  return program == "dnf" ? std::optional(Origin::dnf) : std::nullopt;
}

Distribution& PackageSources::distribution() {
  return dynamic_cast<Distribution&>(of(distribution_origin().value_or(Origin::apt)));
}

PackageSource& PackageSources::of(Origin origin) {
  std::unique_ptr<PackageSource>& source = sources_[origin];
  if (source) {
    return *source;
  }
  if (origin == Origin::apt) {
    source = std::make_unique<AptSource>(environment_, progress_);
  } else if (origin == Origin::dnf) {
    source = std::make_unique<DnfSource>(environment_, progress_);
  } else if (origin == Origin::conda_forge) {
    source = std::make_unique<CondaSource>(environment_, progress_);
  } else {
    throw std::logic_error("wheels and built releases have no such source");
  }
  return *source;
}

}  // namespace underpin
