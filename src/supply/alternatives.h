#pragma once

#include <string_view>
#include <vector>

#include "base/format.h"

namespace underpin {

/// What one call of update-alternatives --install would set up.
struct AlternativeGroup {
  struct Link {
    fs::path path;
    std::string name;  ///< in /etc/alternatives
    fs::path target;
  };

  std::vector<Link> links;  ///< never empty; the first names the group
  long priority = 0;
};

/// The groups that a package's script installs. The script is not run: plain words and variables
/// that hold them are understood, and a link that depends on anything else is left out.
std::vector<AlternativeGroup> alternatives_in(std::string_view script);

}  // namespace underpin
