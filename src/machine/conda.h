#pragma once

#include "system/environment.h"

namespace underpin {

inline bool is_conda_prefix(const fs::path& prefix) { return is_folder(prefix / "conda-meta"); }

/// An entry of `depends`, such as "libprotobuf >=5.29,<5.30", without its build.
struct CondaDependency {
  std::string name;
  std::string versions;  ///< as they follow the name on a command line; may be empty

  static CondaDependency parse(std::string_view text);
};

/// A package that an environment's own records ask for.
struct CondaRequirement {
  fs::path prefix;
  std::string required_by;
  std::string name;
  std::string versions;  ///< such as ">=5.29,<5.30"; may be empty
};

/// If `importer` is a file of a conda package: the dependency of that package that is named like
/// `soname`.
std::optional<CondaRequirement> conda_requirement_for(const std::string& soname,
                                                      const fs::path& importer);

/// The environments that conda and its kin have noted in the home folder.
Paths registered_conda_prefixes(const fs::path& home);

}  // namespace underpin
