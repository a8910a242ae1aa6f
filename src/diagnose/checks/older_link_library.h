#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// A library of a conda environment loads the newer libstdc++ or OpenSSL beside it. A link has one
/// copy of each soname, and takes the system's, so the linker finds that library's symbols
/// undefined. Offers to link and run with the newer copy. False for any other failure.
bool blame_older_link_library(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
