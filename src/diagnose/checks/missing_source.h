#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Says so if the file belongs to a submodule that was never fetched.
void check_missing_source(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
