#pragma once

#include <chrono>

#include "base/format.h"

namespace underpin {

/// How old a cached answer of a package source may be.
enum class Freshness {
  any,      ///< the network is not used
  recent,   ///< it is used for what is absent, or has outlived its time
  current,  ///< it is always asked
};

/// Whether the answer that `file` holds will do.
inline bool is_fresh_enough(const fs::path& file, Freshness freshness,
                            std::chrono::weeks lifetime = std::chrono::weeks(1)) {
  if (freshness != Freshness::recent) {
    return freshness == Freshness::any;
  }
  std::error_code absent;
  return fs::last_write_time(file, absent) > fs::file_time_type::clock::now() - lifetime;
}

}  // namespace underpin
