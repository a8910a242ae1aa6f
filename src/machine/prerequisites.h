#pragma once

#include "knowledge/profiles.h"
#include "machine/machine.h"

namespace underpin {

/// Something that a profile names, as it is installed.
struct InstalledItem {
  Prerequisite::Kind kind = Prerequisite::Kind::program;
  std::string name;
  std::string place;         ///< usually a path
  std::string version = {};  ///< empty if it does not show
  std::string abi = {};      ///< of an MPI library
};

using InstalledItems = std::vector<InstalledItem>;

struct NeedSearch {
  InstalledItems installed;
  /// If Python did not get through its script, which then says nothing of what is installed.
  std::optional<Trial> python_failure = {};
};

/// Looks for the files, programs and modules that `needs` name, as far as `machine` does not have
/// them already. Modules and Python's headers are those of `python`, unless that is empty.
NeedSearch look_for(const std::vector<Prerequisite>& needs, const Machine& machine,
                    const fs::path& python, const Prober& prober);

/// The headers of a Python, and which of `modules` it has. Each is MODULE or MODULE:DISTRIBUTION.
NeedSearch ask_python(const fs::path& python, const Strings& modules, const Prober& prober);

}  // namespace underpin
