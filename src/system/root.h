#pragma once

#include <map>
#include <string>

#include "system/environment.h"
#include "system/files.h"
#include "system/mapped_file.h"

namespace underpin {

/// The file system that a process would see: this machine's, or a folder as after chroot.
/// Paths are those of such a process. Neither `..` nor a symlink leads out of the folder.
class Root {
 public:
  /// This machine's.
  Root() = default;

  /// An Error unless `folder` is a folder. Relative paths start at its top.
  explicit Root(const fs::path& folder);

  bool is_this_machine() const { return folder_.empty(); }

  /// Empty for this machine's.
  const fs::path& folder() const { return folder_; }

  /// Makes `outside`, a path of this machine, appear at the real path `inside`.
  void mount(const fs::path& inside, const fs::path& outside) { mounts_[inside] = outside; }

  fs::path absolute(const fs::path& path) const;

  /// The absolute path with no symlinks, as far as it exists.
  fs::path real_path(const fs::path& path) const;

  /// Where this machine has the file; empty, which no call finds, if the path leads nowhere.
  fs::path outside(const fs::path& path) const;

  /// On failure `error` is an errno and the file reads as empty.
  MappedFile map(const fs::path& path, int& error,
                 MappedFile::Use use = MappedFile::Use::lasting) const;

  /// Nothing if the file is unreadable or longer than `most_bytes`.
  std::optional<std::string> read(const fs::path& path, std::uint64_t most_bytes) const;

  /// What a symlink holds; nothing for any other file.
  std::optional<fs::path> link_target(const fs::path& path) const;

  bool is_file(const fs::path& path) const { return underpin::is_file(outside(path)); }
  bool is_folder(const fs::path& path) const { return underpin::is_folder(outside(path)); }
  bool is_program(const fs::path& path) const { return underpin::is_program(outside(path)); }
  Strings list_folder(const fs::path& path) const { return underpin::list_folder(outside(path)); }

  /// As the free function of that name.
  bool walk_files(const fs::path& top, std::size_t most_entries,
                  const std::function<bool(const fs::path& folder)>& enter,
                  const std::function<void(const fs::path& file)>& visit) const;

  /// The file that execvp would run for a `name` without a slash.
  std::optional<fs::path> find_program(std::string_view name, const Environment& environment) const;

  /// `path` without the `.` and `..` that can go without changing where it leads.
  fs::path tidy(const fs::path& path) const;

  /// Whether tidy() has nothing to look at.
  static bool is_tidy(std::string_view path) {
    return !contains_text(path, "/.") && !contains_text(path, "//");
  }

 private:
  struct Resolved {
    fs::path path;
    int error = 0;
  };

  bool is_plain() const { return folder_.empty() && mounts_.empty(); }
  Resolved resolve(const fs::path& path) const;
  fs::path translate(const fs::path& real) const;

  fs::path folder_;
  std::map<fs::path, fs::path> mounts_;
};

}  // namespace underpin
