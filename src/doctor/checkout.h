#pragma once

#include "knowledge/profiles.h"
#include "model/finding.h"

namespace underpin {

/// What `doctor --for` was given.
struct ProjectTarget {
  Profile profile;
  std::optional<fs::path> checkout = {};
  Findings caveats = {};  ///< why the profile may not fit
};

/// For NAME, NAME@VERSION, a profile's file or a checkout's folder. An Error for anything else.
ProjectTarget find_project_target(const std::string& argument, const Environment& environment);

}  // namespace underpin
