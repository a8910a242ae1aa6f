#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace underpin {

using Paths = std::vector<fs::path>;

/// These follow symlinks, and answer false for what cannot be reached.
bool is_file(const fs::path& path);
bool is_folder(const fs::path& path);
bool is_program(const fs::path& path);
bool is_writable(const fs::path& path);

/// The absolute path with no symlinks, as far as it exists.
fs::path real_path(const fs::path& path);

/// Without `.`, `..` and a closing slash, going by the names alone.
fs::path plain_folder(const fs::path& folder);

/// Whether `path` is `folder` or lies below it, going by the names alone.
bool is_within(const fs::path& path, const fs::path& folder);

/// For messages: relative to the current folder if it lies within that.
fs::path short_path(const fs::path& path);

/// The names in a folder, sorted; none if it cannot be read.
Strings list_folder(const fs::path& folder);

/// The existing paths that match a shell pattern under `folder`, whose own name is no pattern.
Paths glob_under(const fs::path& folder, std::string_view pattern);

/// Visits the files and symlinks under `top`, shallowest first and in sorted order, entering the
/// folders that `enter` accepts. Symlinks to folders are not followed. Returns false if it stopped
/// because it had seen `most_entries`.
bool walk_files(const fs::path& top, std::size_t most_entries,
                const std::function<bool(const fs::path& folder)>& enter,
                const std::function<void(const fs::path& file)>& visit);

/// The content of a regular file. An Error if it is unreadable or longer than `most_bytes`.
std::string read_file(const fs::path& path, std::uint64_t most_bytes);

/// Replaces the file in one step: a reader, or a crash, sees the old content or the new. Who may
/// read and write it stays the same.
void write_file(const fs::path& path, std::string_view content);

/// Makes a file that does not exist yet, in a folder that nobody uses yet. Unlike write_file(), it
/// does not wait for the disk.
void create_file(const fs::path& path, std::string_view content);

void make_folders(const fs::path& path);

/// Does nothing if something is called `link` already.
void make_symlink_unless_taken(const fs::path& link, const fs::path& target);

/// Gives a file or a symlink a second name. On another file system that is a copy, of the same
/// date.
void link_or_copy(const fs::path& from, const fs::path& to);

/// Removes a tree as far as it can, read-only folders too.
void remove_tree(const fs::path& path) noexcept;

/// A new folder under `parent`, which is removed with its content unless it is moved away first.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { remove_tree(path_); }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Text that changes when the file behind `path` is replaced or written to.
std::string file_stamp(const fs::path& path);

/// When the file was created, if its file system tells.
std::optional<fs::file_time_type> creation_time(const fs::path& path);

/// The start of a file of /proc or /sys, which has no size and cannot be mapped. Empty on failure.
std::string read_kernel_file(const fs::path& path);

/// Who owns a file, and what this user may do with it.
struct Access {
  unsigned owner = 0;
  unsigned mode = 0;
  bool is_mine = false;
  bool may_read = false;
  bool may_write = false;
};

std::optional<Access> access_to(const fs::path& path);

/// Whether anything has that name, even a symlink that leads nowhere.
bool has_entry(const fs::path& path);

}  // namespace underpin
