#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Each completes the finding for a file that a build did not find. If this machine has the file
/// where tools look, the finding says so and offers no repair: another copy would not be seen
/// either.

void check_missing_header(Finding& finding, const Clue& clue, const Failure& failure);
void check_missing_link_library(Finding& finding, const Clue& clue, const Failure& failure);
}  // namespace underpin
