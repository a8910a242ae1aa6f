#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Each names the toolkits and compilers that are here, and offers those that go together.
void check_host_compiler(Finding& finding, const Clue& clue, const Failure& failure);
void check_toolkit_headers(Finding& finding, const Clue& clue, const Failure& failure);
void check_cuda_toolkits(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
