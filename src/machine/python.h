#pragma once

#include "system/environment.h"

namespace underpin {

/// A Python, as it describes itself. Both fields are empty if none could be asked.
struct Python {
  fs::path executable;
  Paths module_path;  ///< sys.path
};

/// Asks the Python that choose_python() gives. If no command has run it, its files are read
/// instead, so that no .pth file runs.
Python python_of(const Strings& command_words, const Environment& environment);

}  // namespace underpin
