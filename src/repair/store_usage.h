#pragma once

#include <vector>

#include "packages/package.h"
#include "system/environment.h"
#include "system/files.h"

namespace underpin {

struct StoreEntry {
  fs::path path;
  std::uint64_t bytes = 0;
  Paths projects = {};     ///< those that use it, and the files that `sync` made it for
  Paths built_files = {};  ///< the files in them that load from it
  Strings packages = {};   ///< if a project says what it has
};

struct StoreListing {
  std::vector<StoreEntry> entries;
  std::vector<StoreEntry> removed;
  Strings notes;  ///< on projects that could not be read or found, and so keep their entries
};

/// What the store holds, and who uses it.
StoreListing list_store(const Environment& environment);

/// What becomes of the entries of a project that may be deleted, or only out of reach.
enum class MissingProjects { keep, forget };

/// Removes what nothing uses. An Error, with nothing removed, while a fix or a sync is at work.
StoreListing clean_store(MissingProjects missing, const Environment& environment,
                         const Progress& progress);

}  // namespace underpin
