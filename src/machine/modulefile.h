#pragma once

#include <string_view>

#include "system/environment.h"

namespace underpin {

struct ModuleFolders {
  Paths of_software;
  Paths of_modules;                 ///< what it adds to MODULEPATH
  bool has_unread_modules = false;  ///< it also adds a folder to MODULEPATH that it computes
};

/// The absolute folders that a modulefile of Lmod or Environment Modules, in Lua or Tcl, puts into
/// variables. The file is not run: only strings, variables that hold them, and their joins are
/// understood. `full_name` is the module's, such as "gcc/12.2". Of the `environment`, only
/// variables that loading another module would not change are read, such as MODULEPATH_ROOT.
ModuleFolders folders_in_modulefile(std::string_view text, const fs::path& full_name,
                                    const Environment& environment = {});

}  // namespace underpin
