#pragma once

#include "packages/package.h"

namespace underpin {

/// The size of a file, or of all files under a folder, while a download may be changing them.
std::uint64_t bytes_under(const fs::path& place);

/// Reports how much of `size` bytes has arrived under `place`: at each tenth, but at most every two
/// seconds, and twice a minute even if nothing moves. Whole lines read as well in a log as on a
/// terminal.
Heartbeat download_meter(fs::path place, std::uint64_t size, Progress progress);

}  // namespace underpin
