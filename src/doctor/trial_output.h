#pragma once

#include "model/clue.h"
#include "model/finding.h"
#include "system/trial.h"

namespace underpin {

/// The clues in what a probe printed.
LogReading read_trial(const Trial& trial);

/// The root cause that a failed probe's output shows by itself, or `undetermined`. `summary`
/// says what could not be done.
Finding explain_trial(const Trial& trial, std::string summary);

}  // namespace underpin
