#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// For a library that lacks a version tag: offers a copy that has it, or a package.
void offer_newer_library(Finding& finding, const Clue& clue, const Failure& failure);

/// For a symbol that nothing defines: offers another copy of a loaded library that has it or, if a
/// file was linked without the library that has it, to preload that one.
void offer_library_with_symbol(Finding& finding, const Clue& clue, const Failure& failure);

/// For a library that needs static TLS: offers to load it as the program starts.
void offer_early_load(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
