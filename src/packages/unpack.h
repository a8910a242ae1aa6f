#pragma once

#include <string>
#include <string_view>

#include "system/archive.h"
#include "system/files.h"

namespace underpin {

/// These unpack archives into `draft` and adjust them to work once that is renamed to `prefix`.

/// Links that would dangle lead to the system's file, and scripts and the files of pkg-config
/// and CMake name the prefix.
void unpack_debs(const Paths& archives, const fs::path& draft, const fs::path& prefix);
void unpack_rpms(const Paths& archives, const fs::path& draft, const fs::path& prefix);

/// The placeholder that a conda package has for its prefix is replaced, as conda would do it.
void unpack_conda_packages(const Paths& archives, const fs::path& draft, const fs::path& prefix);

/// The paths in a conda package. Only the part of the archive that lists them is read.
Strings conda_file_list(ByteSource archive);

/// Replaces `placeholder` in each C string of a binary, and pads the string to its old length.
std::string replace_in_c_strings(std::string bytes, std::string_view placeholder,
                                 std::string_view prefix);

}  // namespace underpin
