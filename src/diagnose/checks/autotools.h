#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Names the autotools that this machine lacks, and offers the one that the project needs first.
void check_autotools(Finding& finding, const Clue& clue, const Failure& failure);

/// If the finding would unpack one of the autotools, has those that configure.ac needs come along.
void add_other_autotools(Finding& finding, const Failure& failure);

}  // namespace underpin
