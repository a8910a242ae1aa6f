#pragma once

#include <optional>
#include <string>

#include "supply/prefix_contents.h"

namespace underpin {

// Scripts, and the files of pkg-config and CMake, name other files by their installed paths.

/// Whether the path is one plain word in a script, in any language and between any quotes.
bool can_stand_in_text(const fs::path& prefix);

/// The text of an entry with the prefix before each path that has moved there. Nothing if the file
/// stays as it is, as all do if the prefix cannot stand in text.
std::optional<std::string> relocated_text(const fs::path& path, const PrefixContents& contents,
                                          const fs::path& prefix);

/// A program or library that needs no variable in the prefix. It has a run path to the libraries
/// that only the prefix has, and depends on its variables_library_of() if it reads any. Nothing if
/// the file stays as it is.
std::optional<std::string> relocated_binary(const fs::path& path, const PrefixContents& contents,
                                            const fs::path& prefix);

/// Relative to the prefix: the copy of probes/variables.cc for this library. Empty if it needs
/// none.
fs::path variables_library_of(const fs::path& library);

/// The paths that files of pkg-config and CMake name through their own prefix. Those that belong to
/// a package which is installed already are on the machine alone.
Paths files_expected_beside(const PrefixContents& contents);

}  // namespace underpin
