#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Why the command could not even be started.
Finding explain_start_failure(const Failure& failure);

}  // namespace underpin
