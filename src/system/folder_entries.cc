#include "system/folder_entries.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <memory>

namespace underpin {
namespace {

/// The listing of some file systems does not tell.
EntryKind kind_of_entry(DIR* folder, const dirent& entry) {
  unsigned type = entry.d_type;
  struct stat status{};
  if (type == DT_UNKNOWN &&
      fstatat(dirfd(folder), entry.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
    type = IFTODT(status.st_mode);
  }
  if (type == DT_DIR) {
    return EntryKind::folder;
  }
  return type == DT_LNK ? EntryKind::symlink : EntryKind::other;
}

}  // namespace

void visit_entries(const fs::path& folder,
                   const std::function<bool(std::string_view, EntryKind)>& visit) {
  const auto close = [](DIR* opened) { closedir(opened); };
  const std::unique_ptr<DIR, decltype(close)> stream(opendir(folder.c_str()), close);
  while (const dirent* entry = stream ? readdir(stream.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != ".." && !visit(name, kind_of_entry(stream.get(), *entry))) {
      return;
    }
  }
}

}  // namespace underpin
