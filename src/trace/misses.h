#pragma once

#include "model/miss.h"
#include "system/watch.h"

namespace underpin {

/// What the searches of a run of `steps` programs were for. Each file is there once, at the place
/// of the last search for it.
Misses misses_of(const std::vector<FailedSearch>& searches, std::size_t steps);

/// A path under /usr that a packaged program sought near the end of the run, and that lies in the
/// project's prefix. Empty if there is none.
fs::path last_moved_file(const std::vector<FailedSearch>& searches, std::size_t steps);

}  // namespace underpin
