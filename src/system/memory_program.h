#pragma once

#include "base/format.h"
#include "system/descriptor.h"

namespace underpin {

/// A program that exists only in memory, so that it runs where every writable folder is noexec.
class MemoryProgram {
 public:
  explicit MemoryProgram(std::string_view content);

  /// What a child of this process can execute.
  fs::path path() const { return format("/proc/self/fd/{}", file_.get()); }

 private:
  Descriptor file_;
};

}  // namespace underpin
