#pragma once

#include <functional>

#include "base/format.h"
#include "system/descriptor.h"

namespace underpin {

/// An exclusive lock between processes. The kernel releases it when its holder dies, so it is
/// never stale. The holder may remove the file, and its folder.
class FileLock {
 public:
  /// Creates the folder as needed. Calls `on_wait` once if another process holds the lock.
  /// Throws Interrupted.
  explicit FileLock(fs::path path, const std::function<void()>& on_wait = [] {});

  const fs::path& path() const { return path_; }

 private:
  bool try_lock();

  fs::path path_;
  Descriptor file_;
};

/// Tells other processes, for as long as it lives, that a store has entries which nothing holds
/// yet. Make it before you look at the entries: it waits for a cleaning to end.
class InUseMark {
 public:
  explicit InUseMark(const fs::path& store);
  InUseMark(const InUseMark&) = delete;
  InUseMark& operator=(const InUseMark&) = delete;
  ~InUseMark();

  /// No mark is made while the result lives. An Error that names `user` if there is one already.
  /// Those of killed processes are removed.
  [[nodiscard]] static FileLock exclude_all(const fs::path& store, std::string_view user);

 private:
  FileLock lock_;
};

}  // namespace underpin
