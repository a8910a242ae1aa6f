#pragma once

#include "model/cause.h"
#include "system/files.h"

namespace underpin {

/// The names in a tar or zip archive of sources, without the one folder that holds them all. An
/// archive that is damaged or too large, or has a name that leads outside it, is an Error.
Strings list_sources(const fs::path& archive);

/// Unpacks it under `folder` and returns the top of the sources. A link that leads outside is an
/// Error too.
fs::path unpack_sources(const fs::path& archive, const fs::path& folder);

/// What is wrong with a file that lacks the hash that is wanted.
struct HashMismatch {
  Cause cause;  ///< a failed download and changed content imitate each other
  std::string description;
};

HashMismatch explain_mismatch(const fs::path& file, bool is_meant_as_archive);

}  // namespace underpin
