#pragma once

#include "repair/project.h"

namespace underpin {

// What is built under a repair loads from the store, and is often installed outside the project.
// So the store notes where that may be, and looks there before it removes anything.

/// Notes the folders of `command`'s Python, the user's own, and the prefixes that the command or
/// the project's build folders name. It does nothing if the store cannot be written to.
void note_install_places(const Strings& command, const Project& project,
                         const Environment& environment);

/// The project's folder, and the noted ones that exist.
Paths places_of_built_files(const Project& project, const Environment& environment);

/// The noted folders of all projects, also of deleted ones.
Paths all_install_places(const Environment& environment);

}  // namespace underpin
