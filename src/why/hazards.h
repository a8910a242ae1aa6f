#pragma once

#include "knowledge/libraries.h"
#include "system/shared_cache.h"
#include "why/load_context.h"

namespace underpin {

/// Finds what loads and then does harm. Its findings are warnings. Threads may share it.
class HazardScanner {
 public:
  /// Two copies of a runtime, a driver that is a stub, and sonames that lead to another ABI.
  Findings scan(const LoadContext& context);

 private:
  const Runtime* runtime_in(const ElfFile& file);

  SharedCache<const ElfFile*, const Runtime*> runtimes_;
};

/// The CUDA runtime opens the driver by itself, later. A warning if it would get the stub.
std::optional<Finding> check_driver_for_cuda(const LoadContext& context);

}  // namespace underpin
