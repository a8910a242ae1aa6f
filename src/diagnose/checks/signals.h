#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// The cause of a SIGKILL, SIGILL or a crash, if the machine shows one.
std::optional<Finding> explain_fatal_signal(const Failure& failure);

/// Says which instructions this CPU lacks.
void check_cpu(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
