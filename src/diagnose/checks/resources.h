#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

// Each says what the limit is here, and how to lift it.

void check_open_files(Finding& finding, const Clue& clue, const Failure& failure);
void check_memory(Finding& finding, const Clue& clue, const Failure& failure);
void check_disks(Finding& finding, const Clue& clue, const Failure& failure);
void check_permission(Finding& finding, const Clue& clue, const Failure& failure);
void check_interconnect(Finding& finding, const Clue& clue, const Failure& failure);

/// The loader does not say why it could not map a library. Under `ulimit -v`, that is the reason.
void check_address_space(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
