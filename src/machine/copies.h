#pragma once

#include <string>
#include <vector>

#include "machine/site_software.h"
#include "model/need.h"
#include "system/environment.h"

namespace underpin {

/// A file that would be found as `file_name` if `folder` were on the search path.
struct Copy {
  fs::path folder;
  std::string file_name;

  fs::path path() const { return folder / file_name; }
};

/// Where this machine keeps software: the project in the current folder, what any variable names,
/// conda and virtual environments, the usual prefixes under the home folder, /usr and /opt, wheels,
/// modules and Spack. The disk as a whole is never searched.
class Places {
 public:
  explicit Places(const Environment& environment);

  /// The folders in which such files are kept, likeliest first, after `first`.
  Paths folders_for(Need::Kind kind, const Paths& first = {}) const;

  const std::vector<Loadable>& loadables() const { return loadables_; }

 private:
  Paths project_;
  Paths named_;
  Paths prefixes_;
  Paths site_folders_;
  std::vector<Loadable> loadables_;
};

/// For a single look.
inline Paths likely_folders(Need::Kind kind, const Environment& environment,
                            const Paths& first = {}) {
  return Places(environment).folders_for(kind, first);
}

/// The folders in which one prefix keeps such files.
Paths folders_in_prefix(Need::Kind kind, const fs::path& prefix);

/// Each folder, and the one above it if it is a bin, include or lib folder.
Paths prefixes_around(const Paths& folders);

/// The files in `folders` that have the name that is needed. Whether they fit is not judged.
std::vector<Copy> find_copies(const Need& need, const Paths& folders);

/// The libraries in `folders` whose name differs from `soname` in the version alone.
std::vector<Copy> find_other_versions(const std::string& soname, const Paths& folders);

/// "libmpi.so" for "libmpi.so.12"; empty for a name that is no library's.
std::string library_stem(const std::string& name);

/// The folders that compilers search for headers by default.
Paths system_include_folders();

/// The folders of the project in the current folder, shallowest first. Hidden ones are left out,
/// and so is whatever lies beyond the first 50,000 entries.
Paths project_folders();

}  // namespace underpin
