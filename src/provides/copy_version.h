#pragma once

#include "provides/reading.h"
#include "supply/copies.h"

namespace underpin {

/// The version that the copy's own files give; empty if they give none. For a version tag it is
/// the library's newest tag of that series.
std::string version_of_copy(const Copy& copy, const Reading& reading);

}  // namespace underpin
