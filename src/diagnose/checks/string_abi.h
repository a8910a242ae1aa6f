#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Tells a mismatch of the string ABI from a library that the link leaves out.
void check_string_abi(Finding& finding, const Clue& clue, const Failure& failure);

/// If the finding is a mismatch of the string ABI, offers to build the project with the other one.
void offer_other_string_abi(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
