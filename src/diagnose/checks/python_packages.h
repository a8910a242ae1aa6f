#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Names the package whose extension does not fit its framework, with both versions.
void check_framework_version(Finding& finding, const Clue& clue, const Failure& failure);

/// If the failure lies in a package under ~/.local or on PYTHONPATH that hides the interpreter's
/// own copy, offers to use that one.
void offer_hidden_package(Finding& finding, const Clue& clue, const Failure& failure);

/// A PyTorch for the CPU says that CUDA_HOME is not set, whatever it is set to. False for any
/// other.
bool blame_cpu_only_torch(Finding& finding, const Clue& clue);

}  // namespace underpin
