// What packages say that they require, against what is installed.

#include "environments/builds.h"
#include "environments/faults.h"
#include "environments/package_remedies.h"
#include "knowledge/libraries.h"
#include "loader/loader.h"
#include "python/versions.h"

namespace underpin {
namespace {

constexpr std::size_t most_requirements_named = 3;

/// Of the modules of `package`, the first of which something is known.
ImportHabits habits_of(const PackageRecord& package) {
  for (const std::string& module : package.modules) {
    if (ImportHabits habits = import_habits_of(module);
        !habits.module.empty() && meets_specifiers(package.version, habits.releases)) {
      return habits;
    }
  }
  return {};
}

/// For a requirement that `required` does not meet.
bool is_checked_at_import(const PackageRecord& package, const Requirement& requirement,
                          const PackageRecord& required) {
  const ImportHabits habits = habits_of(package);
  const std::string name = normal_project_name(required.name);
  const auto is_too_old = [&](std::string_view one) {
    return one.starts_with('>') && !meets_specifiers(required.version, one);
  };
  return contains(habits.demands, name) ||
         (contains(habits.demands_no_older, name) &&
          std::ranges::any_of(split(requirement.specifiers, ","), is_too_old));
}

/// An error if a binary of the package needs a library that is nowhere.
std::optional<PackageFault> absent_in_conda(const PackageRecord& record, const Inventory& inventory,
                                            const Environment& environment) {
  const Strings absent = absent_dependencies(record, inventory);
  const Paths binaries = record.binaries();
  if (absent.empty() || binaries.empty()) {
    return std::nullopt;
  }
  Loader loader(environment);
  for (const fs::path& binary : binaries) {
    const Process process = loader.open_library(binary);
    for (const Problem& problem : process.problems) {
      const auto* missing = std::get_if<MissingLibrary>(&problem.what);
      if (missing != nullptr && contains(ElfFile(binary).needed(), missing->name) &&
          !is_driver_library(missing->name) && !is_file(record.base / "lib" / missing->name)) {
        Finding finding{Cause::missing_library, missing->name, Severity::error,
                        format("{} requires {}, which is not installed", record.title(),
                               join_first(absent, most_requirements_named))};
        finding.observe(format("{} needs {}", short_path(binary), missing->name));
        finding.remedies = {
            installing_with_conda(inventory, absent, Need{Need::Kind::library, missing->name})};
        return PackageFault{
            PackageFault::Kind::requirement, finding, record.modules, {missing->name}};
      }
    }
  }
  return std::nullopt;
}

PackageFault other_release(const PackageRecord& package, const Requirement& requirement,
                           const PackageRecord& required, const Inventory& inventory) {
  const bool stops_import = is_checked_at_import(package, requirement, required);
  Finding finding{is_foundation(required) ? Cause::framework_version_mismatch
                                          : Cause::dependency_version_mismatch,
                  normal_project_name(required.name),
                  stops_import ? Severity::error : Severity::warning,
                  format("{} requires {}, but {} is installed", package.title(), requirement.text(),
                         required.title())};
  if (stops_import) {
    finding.observe(format("{} checks this when it is imported", package.name));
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
  const bool stops_import = std::ranges::any_of(absent, [&](const Requirement& one) {
    return contains(habits_of(package).needs, normal_project_name(one.name));
  });
  finding.severity = stops_import ? Severity::error : Severity::warning;
  return {PackageFault::Kind::requirement,
          finding,
          package.modules,
          {},
          stops_import ? package.modules : Strings()};
}

}  // namespace

PackageFaults find_unmet_requirements(const Inventory& inventory, const Environment& environment,
                                      const PackageFilter& is_wanted) {
  PackageFaults faults;
  for (const PackageRecord& record : inventory.conda_packages()) {
    if (auto fault =
            is_wanted(record) ? absent_in_conda(record, inventory, environment) : std::nullopt) {
      faults.push_back(std::move(*fault));
    }
  }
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
                  is_checked_at_import(package, requirement, *required))) {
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
