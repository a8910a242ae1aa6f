#pragma once

#include <optional>
#include <string>

#include "supply/copies.h"

namespace underpin {

// A header describes one build of a library. With another build it compiles and links, and then
// the two disagree about the layout of a struct. So both must come from the same tree or package.

/// The libraries in the header's own tree that define what it declares.
Copies libraries_beside(const Copy& header, const Need& need);

/// Why the header does not describe the library that the build would get.
std::optional<std::string> objection_to_origin(const Copy& header, const Need& need,
                                               const Environment& environment);

/// Whether a header that is included as `header` is named after the library of -l`name`.
bool is_header_of(const std::string& header, const std::string& name);

}  // namespace underpin
