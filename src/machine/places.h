#pragma once

#include <string>
#include <vector>

#include "machine/site_software.h"
#include "model/need.h"
#include "system/environment.h"
#include "system/tree_search.h"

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

  /// False if the project is so large that a part of it was not searched.
  bool has_whole_project() const { return project().is_complete; }

 private:
  const TreeContents& project() const;
  Paths project_folders_for(Need::Kind kind) const;

  mutable std::optional<TreeContents> project_;  ///< its folders and libraries, from the first use
  Paths named_;
  Paths prefixes_;
  Paths site_folders_;
  std::vector<Loadable> loadables_;
};

/// A module is not, since any folder would pass for a package.
bool is_sought_in_project(Need::Kind kind);

/// The folders in which one prefix keeps such files.
Paths folders_in_prefix(Need::Kind kind, const fs::path& prefix);

/// Each folder, and the one above it if it is a bin, include or lib folder.
Paths prefixes_around(const Paths& folders);

/// The folders that compilers search for headers by default.
Paths system_include_folders();

/// The folders of the project in the current folder, shallowest first. Hidden ones are left out.
Paths project_folders();

/// Where the tool that wants such a file looks for it now, in order. The loader and Python have
/// models of their own, so for their files this is the variable alone.
Paths searched_folders(Need::Kind kind, const Environment& environment);

}  // namespace underpin
