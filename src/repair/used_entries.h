#pragma once

#include "repair/project.h"

namespace underpin {

/// The paths in the store that `layers` of the project rely on.
Paths store_paths_of(const Layers& layers, const Project& project, const Environment& environment);

/// Notes in the store what the project's repairs use now. A cleaning then keeps that, whatever
/// becomes of the project's path, its repairs.toml or the folder of approvals.
void hold_store_entries(const Project& project, const Environment& environment);

}  // namespace underpin
