#pragma once

#include <map>
#include <optional>
#include <set>

#include "packages/unpack.h"

namespace underpin {

/// What a set of the distribution's packages would put on the machine. All paths are as installed,
/// such as /usr/bin/m4, with /bin and /lib merged into /usr.
///
/// It is worked out in memory and written in one go, so that no package can make a write pass
/// through a link of another's.
class PrefixContents {
 public:
  enum class Kind {
    extension,  ///< it leaves out every file that the machine has, so it hides nothing
    separate,   ///< it keeps them, for a library that has to take the place of the machine's
  };

  struct Entry {
    fs::path source = {};  ///< the file in a package's tree; empty for a link
    fs::path target = {};  ///< where a link leads; to its own path for the machine's file
  };

  /// Of two packages with the same file, the later one wins.
  PrefixContents(const std::vector<PackageTree>& packages, Kind kind);

  const std::map<fs::path, Entry>& entries() const { return entries_; }
  const std::set<fs::path>& folders() const { return folders_; }

  /// Follows the links that the prefix has.
  bool has(const fs::path& path) const;

  /// Whether only the prefix has all that an installed machine would have at `path`.
  bool has_moved(const fs::path& path) const;

  /// Makes the machine's file or folder appear in the prefix, for a package that looks for it
  /// beside its own files.
  void borrow(const fs::path& path);

  void move(const fs::path& from, const fs::path& to);

 private:
  void add_package(const PackageTree& package);
  void add_alternatives(const std::vector<PackageTree>& packages);
  void add_private_libraries();
  void set_gcc_programs_apart();
  void merge_with_machine();
  void add(const fs::path& path, Entry entry);
  void add_folder(const fs::path& folder);

  Kind kind_;
  std::map<fs::path, Entry> entries_;
  std::set<fs::path> folders_;
};

/// With /bin, /sbin, /lib and /lib64 under /usr, and without `..`.
fs::path installed_path(const fs::path& path);

/// How the machine spells an installed path, if it has it. Older ones keep /lib apart.
std::optional<fs::path> on_machine(const fs::path& path);

}  // namespace underpin
