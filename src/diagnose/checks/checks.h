#pragma once

#include <optional>

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// A clue is a claim. Its finding has what the machine shows of it, which may be a more specific
/// cause, and remedies that are exact for this machine.
Finding check_on_machine(const Clue& clue, const Failure& failure);

/// For a failure whose output names no cause: a fatal signal, or what configure and CMake
/// wrote only to their own logs.
std::optional<Finding> find_cause_outside_log(const Failure& failure);

}  // namespace underpin
