#pragma once

#include <optional>

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// A line of a log is a claim. This adds what the machine shows of it, and remedies that are exact
/// for this machine. It may make the cause more specific.
void check_on_machine(Finding& finding, const Clue& clue, const Failure& failure);

/// For a failure whose output names no cause: a death by a signal, or what configure and CMake
/// wrote only to their own logs.
std::optional<Finding> find_unspoken_cause(const Failure& failure);

}  // namespace underpin
