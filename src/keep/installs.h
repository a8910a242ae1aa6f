#pragma once

#include "python/records.h"
#include "repair/layer.h"

namespace underpin {

/// How an environment's own pip, uv or conda installs the packages of one layer.
struct Install {
  Layer layer;
  fs::path prefix;      ///< of the environment
  std::string command;  ///< for a shell
  fs::path conda_tool = {};
  /// What takes it back, if that is known before. What conda changes shows only afterwards.
  Strings way_back = {};
  Paths replaced_files = {};
};

/// Nothing if the layer's packages cannot be installed without root. Those that are not for a
/// Python go into `conda_environment`, if there is one and its solver takes them.
std::optional<Install> plan_install(const Layer& layer, const fs::path& conda_environment,
                                    const fs::path& project_root, const Environment& environment);

/// Whether apt or dnf has installed all the packages that the layer was made for.
bool is_installed_on_machine(const Layer& layer, const Environment& environment);

/// The installer's records of the layer's packages in `prefix`. Empty unless all of them are there,
/// in the layer's releases.
Paths records_of_install(const Layer& layer, const fs::path& prefix);

/// The file in which a tool such as uv has fixed the environment's releases; empty if there is
/// none.
fs::path lock_file_of(const Install& install);

PackageRecords conda_records_in(const fs::path& prefix);

/// The commands that give a conda environment the packages that it had `before` an install.
Strings conda_way_back(const Install& install, const PackageRecords& before);

// An index may no longer have a package that is replaced, or may never have had it. So its files
// are saved. On one file system that takes no room until they are replaced.

void save_files(const Paths& files, const fs::path& backup);
void restore_files(const fs::path& backup);

}  // namespace underpin
