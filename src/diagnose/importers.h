#pragma once

#include <string>

#include "diagnose/failure.h"
#include "loader/loader.h"

namespace underpin {

/// The programs or modules whose loading fails for want of a soname.
struct Importers {
  Paths files;
  fs::path host;  ///< the Python that imports them, if one does
};

/// The loader's message does not say who needs a library, so this looks where the log points: at
/// the program that it names, or at the packages in the traceback, and then in the project. A file
/// counts only if the model of the loader fails on it in the same way.
Importers find_importers(const Clue& clue, const Failure& failure, Loader& loader);

}  // namespace underpin
