#pragma once

#include "packages/package.h"

namespace underpin {

/// What conda-forge has said about one need. One that names a package is kept, so that asking again
/// takes no time, and a repair whose packages are in the store needs neither the network nor a
/// solver.
struct CondaAnswer {
  /// The package that has the file comes first. Empty if no release has it.
  Packages closure;
  fs::path folder;
  std::string file_name;
  /// The release series that lack it.
  Strings tried;
  bool is_from_mirror = false;

  /// Nothing if the text is damaged, is of another version, or names no package.
  static std::optional<CondaAnswer> parse(std::string_view text);

  /// It leaves out the URLs and what was tried.
  std::string serialise() const;
};

}  // namespace underpin
