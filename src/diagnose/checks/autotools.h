#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Names the autotools that this machine lacks, and offers the one that the project needs first.
void check_autotools(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
