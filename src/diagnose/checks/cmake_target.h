#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Finds where the project defines the target, and which option or script leads there.
void check_missing_target(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
