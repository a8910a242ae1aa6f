#pragma once

#include "packages/sources.h"

namespace underpin {

/// Tells which package of the distribution has a file, so that diagnosis can pass over the many
/// misses that no package could meet.
class PackageLookup {
 public:
  /// With `sources` it may fetch an index. Without, it reads only one that an earlier `fix` has
  /// left.
  explicit PackageLookup(Environment environment, PackageSources* sources = nullptr)
      : environment_(std::move(environment)), sources_(sources) {}

  /// Empty if no package has it, or if there is no index.
  std::string package_with(const Need& need);

  /// False once package_with() has found that there is none.
  bool has_index() const { return has_index_; }

 private:
  Environment environment_;
  PackageSources* sources_;
  std::optional<FileIndex> known_;
  bool has_index_ = true;
};

}  // namespace underpin
