#pragma once

#include "machine/start_up_files.h"

namespace underpin {

/// A folder that a start-up file or a local script gives to a search path, which does not have it:
/// the line lacks `export`, a later one overwrites it, or this shell has not read the file.
struct LostFolder {
  fs::path folder;
  Assignment place;
};

std::vector<LostFolder> find_lost_folders(const Environment& environment,
                                          const std::string& variable);

}  // namespace underpin
