#pragma once

#include <string>
#include <string_view>

#include "system/archive.h"
#include "system/files.h"
#include "system/process.h"

namespace underpin {

/// One of the distribution's packages, unpacked and unchanged.
struct PackageTree {
  fs::path folder;

  fs::path files() const { return folder / "files"; }
  /// What the package manager would run after it has put the files in place. It is only read.
  fs::path script() const { return folder / "post-install"; }
};

void unpack_deb(const fs::path& archive, const PackageTree& tree);
void unpack_rpm(const fs::path& archive, const PackageTree& tree, const Environment& environment);

/// Unpacks archives into `draft`, and adjusts them to work once that is renamed to `prefix`.
/// The placeholder that a conda package has for its prefix is replaced, as conda would do it.
void unpack_conda_packages(const Paths& archives, const fs::path& draft, const fs::path& prefix);

/// The paths in a conda package. Only the part of the archive that lists them is read.
Strings conda_file_list(ByteSource archive);

/// Replaces `placeholder` in each C string of a binary, and pads the string to its old length.
std::string replace_in_c_strings(std::string bytes, std::string_view placeholder,
                                 std::string_view prefix);

}  // namespace underpin
