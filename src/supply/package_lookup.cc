#include "supply/package_lookup.h"

#include "packages/apt.h"

namespace underpin {

std::string PackageLookup::package_with(const Need& need) {
  std::optional<PackageMatch> match;
  if (sources_ != nullptr && has_index_) {
    try {
      has_index_ = sources_->distribution_origin().has_value();
      match = sources_->distribution().match(need);
    } catch (const Error&) {  // the plan meets the same obstacle, and shows it
      has_index_ = false;
    }
  } else if (has_index_) {
    known_ = known_ ? known_ : known_apt_index(environment_);
    has_index_ = known_.has_value();
    match = known_ ? best_package(*known_, need) : std::nullopt;
  }
  return match ? match->package.name : "";
}

}  // namespace underpin
