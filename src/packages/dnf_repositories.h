#pragma once

#include "base/text.h"

namespace underpin {

/// The repositories that dnf is set up with, by their IDs.
struct DnfRepositories {
  Strings enabled;
  /// CRB and EPEL, where they are disabled. underpin asks them all the same.
  Strings extra;
  /// The machine is RHEL or a rebuild of it, and EPEL is not set up.
  bool lacks_epel = false;

  /// From the output of `dnf repolist --all`.
  static DnfRepositories parse(std::string_view table);

  Strings asked() const;
};

}  // namespace underpin
