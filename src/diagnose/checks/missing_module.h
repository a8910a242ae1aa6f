#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Says which Python was used, and which others on this machine have the module.
void check_missing_module(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
