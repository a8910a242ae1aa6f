#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

bool asks_for_features(const Failure& run);

/// For a command that has passed: the features that its options ask for, and that the configure
/// step has dropped for want of a file. One that can be repaired is an error, any other a warning.
Findings find_dropped_features(const Failure& run);

/// For a failure that has no repair: those features may be why a target or a symbol is missing.
void add_dropped_features(Findings& findings, const Failure& failure);

/// For a pass after `supplied` was brought for a feature: a line of its output that suggests that
/// the feature is off all the same.
std::optional<std::string> sign_of_being_off(const Need& supplied, const LogReading& log);

/// For a command that has failed: the files that those features will need.
Needs needs_of_features(const Failure& failure);

/// For a command that has passed: the packages of well-known libraries that its configure step
/// looked for and did without, the commonest first.
Strings optional_packages(const Failure& run);

}  // namespace underpin
