#pragma once

#include "system/environment.h"

namespace underpin {

/// Software that is installed, and that no variable names until it is loaded.
struct Loadable {
  enum class Kind { module, spack };

  Kind kind = Kind::module;
  std::string name;          ///< "gcc/12.2", or "hdf5@1.14.3/abcdefg"
  std::string load_command;  ///< for a POSIX shell
  Paths folders;             ///< its prefix, or the folders that it puts into variables
};

/// The modules on MODULEPATH or under MODULEPATH_ROOT, those that loading one of them would show,
/// and the packages in Spack's install trees. Files alone are read; neither tool is run.
std::vector<Loadable> find_loadables(const Environment& environment);

}  // namespace underpin
