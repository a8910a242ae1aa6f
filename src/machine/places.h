#pragma once

#include <string>
#include <vector>

#include "machine/site_software.h"
#include "model/need.h"
#include "system/environment.h"

namespace underpin {

/// Where this machine keeps software: the project in the current folder, what any variable names,
/// conda and virtual environments, the usual prefixes under the home folder, /usr and /opt, wheels,
/// modules and Spack. The disk as a whole is never searched.
class Places {
 public:
  explicit Places(const Environment& environment);

  /// The folders in which such files are kept, likeliest first.
  Paths folders_for(Need::Kind kind) const;

  /// Those of them that belong to an installation.
  Paths installed_folders(Need::Kind kind) const;

  const std::vector<Loadable>& loadables() const { return loadables_; }

 private:
  mutable Paths project_;  ///< walked on first use
  Paths named_;
  Paths prefixes_;
  Paths site_folders_;
  std::vector<Loadable> loadables_;
};

/// The folders in which one prefix keeps such files.
Paths folders_in_prefix(Need::Kind kind, const fs::path& prefix);

/// Each folder, and the one above it if it is a bin, include or lib folder.
Paths prefixes_around(const Paths& folders);

/// The folders that compilers search for headers by default.
Paths system_include_folders();

/// The folders of the project in the current folder, shallowest first. Hidden ones are left out,
/// and so is whatever lies beyond the first 50,000 entries.
Paths project_folders();

/// Where the tool that wants such a file looks for it now, in order. The loader and Python have
/// models of their own, so for their files this is the variable alone.
Paths searched_folders(Need::Kind kind, const Environment& environment);

}  // namespace underpin
