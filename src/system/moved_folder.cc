#include "system/moved_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace underpin {
namespace {

constexpr std::size_t most_entries_searched = 500'000;

dev_t device_of(const fs::path& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 ? file.st_dev : 0;
}

bool may_hold_projects(const fs::path& folder) {
  const std::string name = folder.filename();
  return !name.starts_with('.') && name != "node_modules" && name != "site-packages" &&
         !is_folder(folder / "conda-meta") && access_to(folder).value_or(Access()).is_mine;
}

}  // namespace

// An inode's number is given out again, and a device's differs between the hosts of a cluster.
std::string folder_identity(const fs::path& folder) {
  struct statx file{};
  if (statx(AT_FDCWD, folder.c_str(), 0, STATX_INO | STATX_BTIME, &file) != 0) {
    return "";
  }
  const statx_timestamp birth =
      (file.stx_mask & STATX_BTIME) != 0 ? file.stx_btime : statx_timestamp{};
  return format("{} {}.{}", file.stx_ino, birth.tv_sec, birth.tv_nsec);
}

fs::path mount_point_of(const fs::path& folder) {
  fs::path top = folder;
  while (top.has_relative_path() && device_of(top.parent_path()) == device_of(top)) {
    top = top.parent_path();
  }
  return top;
}

MovedFolderSearch::Result MovedFolderSearch::find(
    const fs::path& old_place, const std::function<bool(const fs::path&)>& is_wanted) {
  // A search from above does not enter a folder that is hidden or someone else's.
  Paths tops = {real_path("."), real_path(home_.value_or("/"))};
  for (fs::path above = old_place.parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    const bool is_under_root = !above.parent_path().has_relative_path();
    if (is_folder(above) && (is_under_root || !may_hold_projects(above))) {
      append_once(tops, above);
    }
  }
  std::erase(tops, "/");
  Result result;
  for (const fs::path& top : tops) {
    const Result& tree = folders_under(top);
    result.is_complete = result.is_complete && tree.is_complete;
    for (const fs::path& folder : tree.folders) {
      if (is_wanted(folder)) {
        append_once(result.folders, folder);
      }
    }
  }
  return result;
}

const MovedFolderSearch::Result& MovedFolderSearch::folders_under(const fs::path& top) {
  const auto [known, is_new] = trees_.try_emplace(top, Result{{top}});
  Result& tree = known->second;
  const auto enter = [&](const fs::path& folder) {
    if (!may_hold_projects(folder)) {
      return false;
    }
    tree.folders.push_back(folder);
    return true;
  };
  if (is_new) {
    tree.is_complete = walk_files(top, most_entries_searched, enter, [](const fs::path&) {});
  }
  return tree;
}

}  // namespace underpin
