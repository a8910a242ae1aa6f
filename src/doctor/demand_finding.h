#pragma once

#include "doctor/demand.h"
#include "model/finding.h"

namespace underpin {

/// For a demand that the default does not meet, or meets in a version that is not tested. `install`
/// is the command for its package, if it is absent and one is known.
Finding demand_finding(const Demand& demand, const std::string& project,
                       const std::optional<Remedy>& install);

}  // namespace underpin
