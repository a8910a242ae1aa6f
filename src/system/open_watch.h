#pragma once

#include "base/format.h"
#include "system/descriptor.h"

namespace underpin {

/// Notices when a process on this machine opens or starts a file.
class OpenWatch {
 public:
  explicit OpenWatch(const fs::path& file);

  /// False also where the kernel lets nothing be watched.
  bool stayed_closed() const;

 private:
  Descriptor events_;
};

}  // namespace underpin
