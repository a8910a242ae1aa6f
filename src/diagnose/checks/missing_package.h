#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Looks for the package's CMake or pkg-config file, and otherwise for a package to install.
void check_missing_package(Finding& finding, const Clue& clue, const Failure& failure);

/// CMake's find_* calls do not read the compiler's variables, so a copy goes by its prefix.
void offer_copies_by_prefix(Finding& finding);

/// "X 1.2 or higher is required" is also what a configure script says when there is no X at all.
void check_required_version(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
