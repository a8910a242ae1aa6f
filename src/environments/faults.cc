#include "environments/faults.h"

#include "environments/package_remedies.h"
#include "knowledge/libraries.h"
#include "knowledge/python_packages.h"
#include "python/versions.h"

namespace underpin {
namespace {

/// The environment's own copy is the simplest cure for a faulty one that comes before it.
void offer_hidden_copy(PackageFault& fault, const Inventory& inventory,
                       const Environment& environment) {
  const PackageRecord* const used =
      fault.modules.empty() ? nullptr : inventory.owner_of(fault.modules.front());
  if (const auto hidden =
          used == nullptr ? std::nullopt : hidden_copy_of(*used, inventory, environment)) {
    fault.finding.observe(hidden->account);
    fault.finding.remedies.insert(fault.finding.remedies.begin(), hidden->remedy);
  }
}

/// Against a framework whose own libraries are damaged, a sound package seems not to fit.
bool follows_from(const PackageFault& misfit, const PackageFaults& damage) {
  const auto framework =
      std::ranges::find(known_frameworks(), misfit.finding.subject, &Framework::name);
  return framework != known_frameworks().end() &&
         std::ranges::any_of(damage, [&](const PackageFault& fault) {
           return (!contains(fault.modules, framework->name) ||
                   fault.finding.severity == Severity::error) &&
                  std::ranges::any_of(fault.files, [&](const fs::path& file) {
                    return matches_any(framework->libraries, file.filename());
                  });
         });
}

}  // namespace

Strings modules_that_open(const Paths& libraries, const Inventory& inventory) {
  Strings modules;
  for (const ImportHabits& habits : import_habits()) {
    const PackageRecord* const package = inventory.owner_of(habits.module);
    if (package != nullptr && meets_specifiers(package->version, habits.releases) &&
        std::ranges::any_of(libraries, [&](const fs::path& library) {
          return matches_any(habits.opens, library);
        })) {
      modules.push_back(habits.module);
    }
  }
  return modules;
}

PackageFaults judge_packages(const Inventory& inventory, const Environment& environment,
                             PackageFaults damage, const PackageFilter& is_wanted) {
  PackageFaults faults = find_misfits(inventory, is_wanted);
  std::erase_if(faults, [&](const PackageFault& fault) { return follows_from(fault, damage); });
  const auto add = [&](PackageFaults more) {
    for (PackageFault& fault : more) {
      // What the binaries show needs no second finding from the records.
      const auto same = std::ranges::find_if(faults, [&](const PackageFault& known) {
        return known.modules == fault.modules && known.kind != fault.kind &&
               known.kind != PackageFault::Kind::damage &&
               (fault.kind == PackageFault::Kind::damage
                    ? fault.finding.cause == Cause::dependency_version_mismatch
                    : known.finding.subject == fault.finding.subject);
      });
      if (same == faults.end()) {
        faults.push_back(std::move(fault));
      } else {
        same->finding.observe(fault.finding.summary);
        std::ranges::copy(fault.stopped_modules, std::back_inserter(same->stopped_modules));
      }
    }
  };
  add(std::move(damage));
  add(find_unmet_requirements(inventory, environment, is_wanted));
  for (PackageFault& fault : faults) {
    offer_hidden_copy(fault, inventory, environment);
  }
  std::ranges::stable_sort(faults, {}, &PackageFault::kind);
  return faults;
}

}  // namespace underpin
