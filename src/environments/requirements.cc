// What packages say that they require, against what is installed.

#include "environments/builds.h"
#include "environments/faults.h"
#include "environments/package_remedies.h"
#include "python/versions.h"

namespace underpin {
namespace {

constexpr std::size_t most_requirements_named = 3;

bool is_checked_at_import(const PackageRecord& package, const PackageRecord& required) {
  return std::ranges::any_of(package.modules, [&](const std::string& module) {
    return contains(import_habits_of(module).demands, normal_project_name(required.name));
  });
}

PackageFault other_release(const PackageRecord& package, const Requirement& requirement,
                           const PackageRecord& required, const Inventory& inventory) {
  const bool stops_import = is_checked_at_import(package, required);
  Finding finding{is_foundation(required) ? Cause::framework_version_mismatch
                                          : Cause::dependency_version_mismatch,
                  normal_project_name(required.name),
                  stops_import ? Severity::error : Severity::warning,
                  format("{} requires {}, and {} is installed", package.title(), requirement.text(),
                         required.title())};
  if (stops_import) {
    finding.observe(format("{} checks this as it is imported", package.name));
  }
  const bool keeps_required = is_foundation(required) && !is_foundation(package);
  if (keeps_required) {
    Strings releases = later_releases(package);
    releases.back() = format("!={}", public_version(package.version));
    finding.remedies = refitting(inventory, package, required, releases);
  }
  if (!keeps_required || required.is_called("numpy")) {
    finding.remedies.push_back(installing(inventory, {requirement}));
  }
  return {PackageFault::Kind::requirement,
          finding,
          package.modules,
          {},
          stops_import ? package.modules : Strings()};
}

PackageFault absent_packages(const PackageRecord& package, const std::vector<Requirement>& absent,
                             const Inventory& inventory) {
  Strings names;
  std::ranges::transform(absent, std::back_inserter(names), &Requirement::text);
  Finding finding{
      Cause::python_module_missing, absent.front().name, Severity::warning,
      format("{} requires {}, which {} not installed", package.title(),
             join_first(names, most_requirements_named), names.size() == 1 ? "is" : "are")};
  finding.remedies = {installing(inventory, absent)};
  return {PackageFault::Kind::requirement, finding, package.modules};
}

}  // namespace

PackageFaults find_unmet_requirements(const Inventory& inventory, const PackageFilter& is_wanted) {
  PackageFaults faults;
  for (const PackageRecord& package : inventory.packages()) {
    if (package.installer == PackageRecord::Installer::other || !is_wanted(package)) {
      continue;
    }
    // conda's packagers choose other requirements than a wheel has.
    const bool is_condas = package.installer == PackageRecord::Installer::conda;
    std::vector<Requirement> absent;
    for (const Requirement& requirement : inventory.requirements_of(package)) {
      const PackageRecord* const required = inventory.find(requirement.name);
      if (required == nullptr) {
        absent.push_back(requirement);
      } else if (!meets_specifiers(required->version, requirement.specifiers) &&
                 (!is_condas || required->installer != package.installer ||
                  is_checked_at_import(package, *required))) {
        faults.push_back(other_release(package, requirement, *required, inventory));
      }
    }
    if (!absent.empty() && !is_condas) {
      faults.push_back(absent_packages(package, absent, inventory));
    }
  }
  return faults;
}

}  // namespace underpin
