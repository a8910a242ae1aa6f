#pragma once

#include "provides/provides.h"
#include "supply/copies.h"

namespace underpin {

/// The copy that tools find now, if any, and then up to 200 others.
std::vector<LocalCopy> local_copies(const Reading& reading, CopySearch& search,
                                    const Environment& environment);

}  // namespace underpin
