#pragma once

#include "model/finding.h"
#include "python/inventory.h"

namespace underpin {

/// To a finding of a module or a CUDA library that is nowhere in the environment, adds the package
/// that has it. That is one which another requires, or which knowledge/upstream.toml names; a name
/// is never guessed.
void offer_owner(Finding& finding, const Inventory& inventory);

}  // namespace underpin
