#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// For a segmentation fault or an abort of unknown cause: adds the command that shows where the
/// program crashes. Any other finding is left as it is.
void add_crash_advice(Finding& finding, const Failure& failure);

}  // namespace underpin
