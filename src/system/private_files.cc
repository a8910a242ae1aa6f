#include "system/private_files.h"

#include "system/files.h"

namespace underpin {

void make_private(const fs::path& path) noexcept {
  std::error_code ignored;
  fs::permissions(path, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                  ignored);
}

void make_private_folder(const fs::path& path) {
  make_folders(path);
  make_private(path);
}

}  // namespace underpin
