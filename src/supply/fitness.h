#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loader/process.h"
#include "machine/copies.h"
#include "model/need.h"

namespace underpin {

/// Why a file of the right name is no sound answer to `need`, as the end of a sentence that starts
/// with its path. Nothing if it is one. `environment` must have the file on its search path.
///
/// A passing re-run would not show this: a library of the wrong ABI often survives a small test.
std::optional<std::string> objection_to(const Copy& copy, const Need& need,
                                        const Environment& environment);

/// What the loader would make of each of a library's importers or, if none is known, of `library`.
std::vector<Process> load_users_of(const fs::path& library, const Need& need,
                                   const Environment& environment);

/// The entries of the copy's folder that may go on the search path; none if all of it may.
Strings entries_to_expose(const Copy& copy, const Need& need, const Environment& environment);

}  // namespace underpin
