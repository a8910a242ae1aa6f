#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// A configure step stops at the first thing that it lacks, and each run may be slow. So the repair
/// of `finding` also takes what the build files are sure to ask for next, and what the options do.
void look_ahead(Finding& finding, const Failure& failure);

}  // namespace underpin
