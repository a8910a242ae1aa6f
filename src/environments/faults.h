#pragma once

#include "model/finding.h"
#include "python/inventory.h"

namespace underpin {

/// What is wrong with one installed package. Its finding is an error if some use of the package
/// surely fails, which need not be its import.
struct PackageFault {
  enum class Kind {
    damage,       ///< `files` are gone, or are not the package's own
    old_numpy,    ///< `files` are built for NumPy 1
    misfit,       ///< `files` are built for another framework, CUDA or Python
    requirement,  ///< it requires what is absent, or another release
  };

  Kind kind = Kind::damage;
  Finding finding;
  Strings modules = {};  ///< the package's, at the top level
  Paths files = {};
  /// Those whose own code raises an error for this as they are imported.
  Strings stopped_modules = {};
};

using PackageFaults = std::vector<PackageFault>;

/// Whether a package is to be judged.
using PackageFilter = std::function<bool(const PackageRecord&)>;

/// Files that are gone or overwritten.
PackageFaults find_damage(const Inventory& inventory, const PackageFilter& is_wanted);

/// That `damage`, and the other faults of the wanted packages, likeliest root cause first. It goes
/// by records and binaries alone; nothing is run.
PackageFaults judge_packages(const Inventory& inventory, const Environment& environment,
                             PackageFaults damage, const PackageFilter& is_wanted);

// Its parts, each in a file of its own.

PackageFaults find_misfits(const Inventory& inventory, const PackageFilter& is_wanted);
PackageFaults find_unmet_requirements(const Inventory& inventory, const Environment& environment,
                                      const PackageFilter& is_wanted);

/// Whether the file was compiled with the headers of NumPy 1, and asks for its C interface.
bool is_built_for_numpy_1(const ElfFile& file);

/// The installed modules whose code opens one of `libraries`, and fails without it.
Strings modules_that_open(const Paths& libraries, const Inventory& inventory);

}  // namespace underpin
