#pragma once

#include "model/finding.h"
#include "python/inventory.h"

namespace underpin {

// Each remedy has the lasting command for the tool that installed the package, and an action that
// leaves the environment as it is.

/// The very release that `package` records. `other` has overwritten its files, unless it is null.
Remedy restoring(const Inventory& inventory, const PackageRecord& package,
                 const PackageRecord* other = nullptr);

/// Another build of `package` that goes with `foundation`, which stays. Each of `releases` is a
/// specifier, and the first that can be met is taken. Where conda lists another release than the
/// one that is there, that comes first.
std::vector<Remedy> refitting(const Inventory& inventory, const PackageRecord& package,
                              const PackageRecord& foundation, const Strings& releases);

/// The specifiers by which other packages require this one, and which it meets now.
std::string limits_on(const PackageRecord& package, const Inventory& inventory);

/// What a package of conda depends on and the environment lacks, as conda writes it.
Strings absent_dependencies(const PackageRecord& record, const Inventory& inventory);

Remedy installing_with_conda(const Inventory& inventory, const Strings& specifications,
                             std::optional<Need> need = {});

/// For refitting(): newer than the one here, and if that can be had, of the same major release.
Strings later_releases(const PackageRecord& package);

/// Packages that are absent, or here in other releases. If `need` is given, they must meet it.
Remedy installing(const Inventory& inventory, const std::vector<Requirement>& requirements,
                  std::optional<Need> need = {});

/// The environment's own release of a package, behind another on PYTHONPATH or in ~/.local.
struct HiddenCopy {
  std::string account;
  Remedy remedy;
};

std::optional<HiddenCopy> hidden_copy_of(const PackageRecord& used, const Inventory& inventory,
                                         const Environment& environment);

/// Takes ~/.local or an entry of PYTHONPATH out of Python's sight. Nothing for any other folder.
std::optional<Remedy> hiding_site(const fs::path& site, const Environment& environment);

}  // namespace underpin
