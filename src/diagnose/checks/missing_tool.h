#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Completes the finding for a program that was not found.
void check_missing_tool(Finding& finding, const Clue& clue, const Failure& failure);

/// If the command lies in an environment that has a program like the `absent` one, says that the
/// environment has been moved. False otherwise.
bool blame_moved_environment(Finding& finding, const fs::path& absent, const Failure& failure);

}  // namespace underpin
