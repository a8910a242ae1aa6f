#pragma once

#include "system/environment.h"

namespace underpin {

/// A Python, as it describes itself. Both fields are empty if none could be asked.
struct Python {
  fs::path executable;
  Paths module_path;  ///< sys.path
};

/// Asks the Python that choose_python() gives.
Python python_of(const Strings& command_words, const Environment& environment);

}  // namespace underpin
