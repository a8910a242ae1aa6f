#pragma once

#include <map>

#include "system/environment.h"

namespace underpin {

/// Text that stays the same when a folder is renamed or moved within its file system. Empty if the
/// folder cannot be reached.
std::string folder_identity(const fs::path& folder);

/// The top of the file system that `folder` is on.
fs::path mount_point_of(const fs::path& folder);

/// Where a folder that has left its place may be now. Each tree is read once.
class MovedFolderSearch {
 public:
  struct Result {
    Paths folders;
    bool is_complete = true;  ///< false if a tree was too large
  };

  explicit MovedFolderSearch(const Environment& environment) : home_(environment.home()) {}

  /// Looks at the user's own folders: in the home folder, the current one, and the one under the
  /// root that `old_place` was in, such as /scratch. Hidden ones are left out, and so the trash.
  Result find(const fs::path& old_place, const std::function<bool(const fs::path&)>& is_wanted);

 private:
  const Result& folders_under(const fs::path& top);

  std::optional<fs::path> home_;
  std::map<fs::path, Result> trees_;
};

}  // namespace underpin
