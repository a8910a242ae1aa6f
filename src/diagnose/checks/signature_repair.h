#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Offers the flags and variables that the clue's signature names as its repair.
void offer_repair_of_signature(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
