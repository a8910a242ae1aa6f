#pragma once

#include <map>
#include <string>

#include "model/effects.h"

namespace underpin {

/// Shell scripts by name. Each stands in for the program of that name, and starts the real one with
/// more arguments.
using Launchers = std::map<std::string, std::string>;

/// For COMPILER_PATH, where GCC looks for its compilers proper. That reaches every GCC, however a
/// build names it, and leaves nothing for a build folder to remember.
Launchers compiler_launchers(const Effects& effects);

/// For COMPILER_PATH, where both GCC and Clang look for the linker. They obey link_first_variable.
/// LIBRARY_PATH would not do: it comes after the compiler's own folders and the build's -L.
Launchers linker_launchers();

/// A folder of libraries, and where `keep` puts its copy.
struct RunFolder {
  fs::path folder;
  fs::path kept = {};  ///< empty if there is no need for a copy
};

/// For COMPILER_PATH. A link that takes a library of one of `folders` gets that on its run path.
Launchers run_path_launchers(const std::vector<RunFolder>& folders);

/// Clang also takes an entry of COMPILER_PATH as the start of a file's name, and GCC does not. So
/// only Clang starts the launchers that are named with this.
inline constexpr std::string_view clang_launcher_prefix = "clang-";

/// For PATH. A variable would not do, because a -j on the command line outranks it.
Launchers job_launchers(std::size_t jobs, const Environment& environment);

/// For COMPILER_PATH. Where a build names a folder under /usr with -I or -L, they name the same
/// folder of the prefix too.
Launchers prefix_launchers(const fs::path& prefix);

}  // namespace underpin
