#pragma once

#include <map>

#include "system/files.h"

namespace underpin {

/// CMake writes a cache that has changed as a new file, with the default mode. A cache may hold a
/// token, so the runs that `fix` starts must not open a private one to others.
class CacheModes {
 public:
  /// Notes the caches in the usual build folders, and in those that the command names.
  explicit CacheModes(const Strings& command);

  void restore() const;

 private:
  std::map<fs::path, fs::perms> modes_;
};

}  // namespace underpin
