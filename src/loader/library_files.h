#pragma once

#include <memory>
#include <string>
#include <utility>

#include "loader/glibc.h"
#include "loader/ld_cache.h"
#include "system/root.h"
#include "system/shared_cache.h"

namespace underpin {

/// The files that the loader reads. Each is looked up and parsed once, however many targets and
/// however many names lead to it. Threads may share it.
class LibraryFiles {
 public:
  explicit LibraryFiles(Root root);

  const Root& root() const { return root_; }
  const LdCache& cache() const { return cache_; }

  /// Never null: a file that is absent has an open_error().
  const std::shared_ptr<const ElfFile>& open(const std::string& path);

  /// The same without keeping the file, for one that no other target will ask for.
  std::shared_ptr<const ElfFile> open_once(const std::string& path) const;

  /// Root::is_program() for a file that many targets ask for.
  bool is_program(const std::string& path);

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
  SharedCache<std::string, std::shared_ptr<const ElfFile>> by_path_;
  SharedCache<FileId, std::shared_ptr<const ElfFile>> by_id_;
  SharedCache<int, std::shared_ptr<const ElfFile>> by_error_;
  SharedCache<std::string, bool> is_program_;
  SharedCache<FileId, std::shared_ptr<const Glibc>> glibcs_;
  SharedCache<std::pair<const Glibc*, std::string>, Strings> prefixes_;
};

}  // namespace underpin
