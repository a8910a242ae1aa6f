#pragma once

#include "base/progress.h"
#include "cli/command.h"
#include "repair/project.h"

namespace underpin {

Option project_option(std::string& folder);

/// That of `folder`, which must have repairs; or if that is empty, of the current folder.
Project chosen_project(const std::string& folder, const Context& context);

/// The --trust flag of the commands that use a project's repairs.
Option trust_option(bool& trust);

/// The project's layers. Those that this user did not make are shown first, and it is an Error
/// unless the user or `trust` approves them.
Layers approved_layers(const Project& project, const Context& context, bool trust);

/// The same as they act after `keep`. Those whose packages are not in the store are left out with a
/// warning.
Layers usable_layers(const Project& project, const Context& context, bool trust);

/// Prints each text as a warning.
Progress warning_printer(const Context& context);

/// Puts back what a killed `fix` or `undo` has left changed. approved_layers() does it too.
void recover_build_folders(const Project& project, const Context& context);

}  // namespace underpin
