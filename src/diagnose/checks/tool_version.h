#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// For a standard header that the GCC in use is too old to have.
void offer_compiler_with_header(Finding& finding, const Clue& clue, const Failure& failure);

/// For a tool that is too old or too new: offers another copy from this machine or conda-forge.
void check_tool_version(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
