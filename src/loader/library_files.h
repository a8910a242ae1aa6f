#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include "loader/glibc.h"
#include "loader/ld_cache.h"
#include "system/root.h"

namespace underpin {

/// The files that the loader reads. Each is looked up and parsed once, however many targets and
/// however many names lead to it.
class LibraryFiles {
 public:
  explicit LibraryFiles(Root root);

  const Root& root() const { return root_; }
  const LdCache& cache() const { return cache_; }

  /// Never null: a file that is absent has an open_error().
  const std::shared_ptr<const ElfFile>& open(const std::string& path);

  /// The same without keeping the file, for one that no other target will ask for.
  std::shared_ptr<const ElfFile> open_once(const std::string& path) const;

  /// Null if `interpreter` is not glibc's loader.
  const std::shared_ptr<const Glibc>& glibc(const std::string& interpreter,
                                            const Environment& environment);

  /// What the loader puts before a name to look in `folder`: the tuned subfolders that exist, and
  /// last the folder itself. Each ends in a slash. None if there is no such folder.
  const Strings& prefixes(const std::string& folder, const Glibc& glibc);

 private:
  Root root_;
  int cache_error_ = 0;
  MappedFile cache_file_;
  LdCache cache_;
  std::unordered_map<std::string, std::shared_ptr<const ElfFile>> by_path_;
  std::map<FileId, std::shared_ptr<const ElfFile>> by_id_;
  std::map<int, std::shared_ptr<const ElfFile>> by_error_;
  std::map<FileId, std::shared_ptr<const Glibc>> glibcs_;
  std::map<const Glibc*, std::unordered_map<std::string, Strings>> prefixes_;
};

}  // namespace underpin
