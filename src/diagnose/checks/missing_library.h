#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Completes the finding for a soname that the loader did not find: who needs it, under which ABI,
/// and where to get it.
void check_missing_library(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
