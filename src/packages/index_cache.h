#pragma once

#include "packages/file_index.h"
#include "packages/package.h"
#include "system/lock.h"

namespace underpin {

/// A package manager's lists of files, kept in a private folder, and the index that is cut from
/// them.
class IndexCache {
 public:
  IndexCache(std::string manager, fs::path folder, Progress progress)
      : manager_(std::move(manager)), folder_(std::move(folder)), progress_(std::move(progress)) {}
  virtual ~IndexCache() = default;

  /// An Error if there is none and none can be made. An old one is better than none.
  const FileIndex& index(Freshness freshness);

  /// Null until index() has succeeded.
  const FileIndex* loaded() const { return index_ ? &*index_ : nullptr; }

  const fs::path& folder() const { return folder_; }

 protected:
  /// Whether index() would use no network.
  bool has_index(Freshness freshness) const;

  /// Keeps other processes from changing the lists.
  FileLock lock_lists() const;

  /// Notes why a source has sent no lists. An empty text means that all have.
  void note_gap(const std::string& reason) const;

  /// What was noted when the lists were last fetched.
  std::string gap() const;

 private:
  /// How long a recent index is kept.
  virtual std::chrono::weeks lifetime() const { return std::chrono::weeks(1); }

  /// Brings the lists up to date as far as it can, and returns those that the index depends on.
  /// An Error if there are none.
  virtual Paths fetch_lists() = 0;
  virtual void read_lists(const Paths& lists, FileIndex::Builder& index) const = 0;

  FileIndex updated(std::optional<FileIndex> cached);

  std::string manager_;
  fs::path folder_;
  Progress progress_;
  std::optional<FileIndex> index_;
};

}  // namespace underpin
