#pragma once

#include <cstdint>

namespace underpin {

/// What glibc asks of the CPU when it chooses and maps a library. The defaults are
/// a baseline CPU, which stands in for one of another architecture.
struct Cpu {
  int x86_64_level = 1;                ///< the N of x86-64-vN
  bool is_intel = false;               ///< glibc gives only Intel CPUs a platform name of their own
  bool arm_atomics = false;            ///< the large system extensions of Armv8.1
  std::uint64_t arm_page_size = 4096;  ///< the kernel chooses it; 64 KiB is usual on servers

  /// As glibc sees it, so without the features that GLIBC_TUNABLES masks.
  static Cpu of_this_machine();
};

}  // namespace underpin
