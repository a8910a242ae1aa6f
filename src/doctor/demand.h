#pragma once

#include "machine/prerequisites.h"

namespace underpin {

/// An installed thing that might meet a demand.
struct Provision {
  std::string place;
  std::string version;
  bool is_default = true;  ///< a build takes it unless it is told otherwise
  std::string abi = {};

  std::string text() const { return version.empty() ? place : format("{} ({})", version, place); }
};

/// All that a profile asks of one thing, and what the machine has of it.
struct Demand {
  std::vector<Prerequisite> needs;
  std::optional<Provision> used;  ///< the default
  std::optional<Provision> best;  ///< nothing if none fits

  const Prerequisite& first() const { return needs.front(); }

  /// A version that does not show is given the benefit of the doubt.
  bool fits(const Provision& offer) const;
  bool is_tested(const Provision& offer) const;

  /// Whether `offer` falls short, and is not too new.
  bool is_above(const Provision& offer) const;

  /// The versions that fit, and those that are tested. Empty if all are.
  std::string versions(VersionRange Prerequisite::* which) const;
};

/// In the order of the profile. A need that depends on the version of CUDA counts if the toolkit
/// that fits best has that version.
std::vector<Demand> weigh_demands(const Profile& profile, const Machine& machine,
                                  const InstalledItems& installed);

/// The Python to build with; empty if none fits. Its modules are the ones that matter.
fs::path python_for(const Profile& profile, const Machine& machine);

}  // namespace underpin
