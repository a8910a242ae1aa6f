#include "environments/package_remedies.h"

#include "base/version_range.h"
#include "environments/builds.h"
#include "environments/installers.h"
#include "machine/conda.h"
#include "python/site.h"
#include "python/versions.h"

namespace underpin {
namespace {

using Source = PackageRequest::Source;

LayerPackages over_site_of(const Inventory& inventory, const PackageRecord* package,
                           std::string name) {
  const fs::path site =
      package == nullptr || package->archive ? inventory.own_site() : package->base;
  return {inventory.python().program, is_site_of_layer(site) ? site_below_layer(site) : site,
          std::move(name)};
}

/// A layer can hold what Python finds in a folder of packages, and libraries.
bool fits_in_layer(const PackageRecord& package) {
  return !package.is_direct && package.name != "python";
}

std::string pinned(const Inventory& inventory, const PackageRecord& package, bool is_for_conda) {
  const PackageRecord* const record = is_for_conda ? inventory.conda_record_of(package) : nullptr;
  return format("{}=={}", (record == nullptr ? package : *record).name, package.version);
}

}  // namespace

Remedy restoring(const Inventory& inventory, const PackageRecord& package,
                 const PackageRecord* other) {
  if (package.is_direct) {
    return {format("install {} again, from the same source as before", package.name)};
  }
  Remedy remedy{other == nullptr ? format("install {} again", package.title())
                                 : format("to keep {}, install it again in place of {}",
                                          package.title(), other->title()),
                InstallerCommands(inventory, package).reinstall(package, other)};
  if (fits_in_layer(package)) {
    LayerPackages action = over_site_of(inventory, &package, package.name);
    action.requests = {{package.archive ? Source::conda : Source::index,
                        {package.name + "==" + package.version},
                        /*is_exact=*/true}};
    remedy.action = action;
  }
  return remedy;
}

std::string limits_on(const PackageRecord& package, const Inventory& inventory) {
  Strings limits;
  for (const PackageRecord& other : inventory.packages()) {
    for (const Requirement& one : other.requirements) {
      if (!one.specifiers.empty() && package.is_called(one.name) &&
          one.applies_to(inventory.python().abi) &&
          meets_specifiers(package.version, one.specifiers)) {
        append_once(limits, one.specifiers);
      }
    }
  }
  return join(limits, ",");
}

Strings absent_dependencies(const PackageRecord& record, const Inventory& inventory) {
  Strings absent;
  for (const std::string& dependency : record.archive.value().depends) {
    const CondaDependency wanted = CondaDependency::parse(dependency);
    // Two underscores mark a trait of the machine, and pip is added to Python only by a setting.
    if (!wanted.name.empty() && !wanted.name.starts_with("__") && wanted.name != "pip" &&
        std::ranges::count(inventory.conda_packages(), wanted.name, &PackageRecord::name) == 0) {
      absent.push_back(wanted.name + wanted.versions);
    }
  }
  return absent;
}

Remedy installing_with_conda(const Inventory& inventory, const Strings& specifications,
                             std::optional<Need> need) {
  LayerPackages action = over_site_of(inventory, nullptr, specifications.front());
  action.requests = {{Source::conda, specifications}};
  action.need = std::move(need);
  return {"install " + join(specifications, " with "),
          InstallerCommands(inventory, true).install(specifications), false, action};
}

Strings later_releases(const PackageRecord& package) {
  const std::string own(public_version(package.version));
  const auto major = parse_number(major_of(own));
  return major ? Strings{format(">{},<{}", own, *major + 1), ">" + own} : Strings{">" + own};
}

std::vector<Remedy> refitting(const Inventory& inventory, const PackageRecord& package,
                              const PackageRecord& foundation, const Strings& releases) {
  const InstallerCommands commands(inventory, package);
  if (package.is_direct) {
    return {{format("build {} again against {} (with pip: --no-build-isolation --no-cache-dir)",
                    package.name, foundation.title())}};
  }
  std::vector<Remedy> remedies;
  const PackageRecord* const record = inventory.conda_record_of(package);
  const bool is_condas =
      package.installer == PackageRecord::Installer::conda && !inventory.conda_packages().empty();
  if (record != nullptr && (!is_condas || record->version != package.version)) {
    remedies.push_back(restoring(inventory, *record, &package));
  }
  const std::string conda_name = record == nullptr ? lower_case(package.name) : record->name;
  // A wheel is built against the framework's wheel, and seldom loads with conda's build.
  const bool prefers_conda =
      (is_condas && record != nullptr) ||
      (foundation.installer == PackageRecord::Installer::conda && !foundation.is_called("numpy"));
  const std::string limits = is_condas ? "" : limits_on(package, inventory);
  LayerPackages action = over_site_of(inventory, &package, package.name);
  const Strings in_conda = inventory.conda_packages().empty() ? Strings() : releases;
  for (const std::string& release : in_conda) {
    action.requests.push_back({Source::conda, {conda_name + release}});
  }
  for (const std::string& release : releases) {
    action.requests.push_back({Source::index, {package.name + release}, release.starts_with("==")});
  }
  std::ranges::stable_partition(action.requests, [&](const PackageRequest& request) {
    return (request.source == Source::conda) == prefers_conda;
  });
  remedies.push_back(
      {format("install a release of {} that is made for {}", package.name, foundation.title()),
       commands.install({(is_condas ? conda_name : package.name) + releases.back() +
                             (limits.empty() ? "" : ",") + limits,
                         pinned(inventory, foundation, is_condas)}),
       false, action});
  const bool is_pinned = std::ranges::any_of(package.requirements, [&](const Requirement& one) {
    return foundation.is_called(one.name) && one.specifiers.starts_with("==");
  });
  if (package.may_be_built_here && !is_pinned) {
    remedies.insert(remedies.begin(),
                    {format("build {} again against {}", package.name, foundation.title()),
                     commands.rebuild(package)});
  }
  return remedies;
}

Remedy installing(const Inventory& inventory, const std::vector<Requirement>& requirements,
                  std::optional<Need> need) {
  Strings wanted;
  std::ranges::transform(requirements, std::back_inserter(wanted), &Requirement::text);
  const PackageRecord* const present = inventory.find(requirements.front().name);
  const PackageRecord* const record =
      present == nullptr ? nullptr : inventory.conda_record_of(*present);
  LayerPackages action = over_site_of(inventory, present, requirements.front().name);
  action.need = std::move(need);
  action.requests = {{Source::index, wanted}};
  std::string command = InstallerCommands(inventory, false).install(wanted);
  if (record != nullptr && present->installer == PackageRecord::Installer::conda) {
    const Strings in_conda = {record->name + requirements.front().specifiers};
    action.requests.insert(action.requests.begin(), {Source::conda, in_conda});
    command = InstallerCommands(inventory, true).install(in_conda);
  }
  return {format("install {}", join(wanted, " with ")), command, false, action};
}

std::optional<HiddenCopy> hidden_copy_of(const PackageRecord& used, const Inventory& inventory,
                                         const Environment& environment) {
  for (const PackageRecord& own : inventory.hidden_packages()) {
    if (const auto remedy = own.is_called(used.name) && own.version != used.version
                                ? hiding_site(real_path(used.base), environment)
                                : std::nullopt) {
      return HiddenCopy{
          format("{} in {} hides {} in {}", used.title(), used.base, own.title(), own.base),
          *remedy};
    }
  }
  return std::nullopt;
}

std::optional<Remedy> hiding_site(const fs::path& site, const Environment& environment) {
  for (const fs::path& entry : environment.path_list("PYTHONPATH")) {
    if (real_path(entry) == site && entry.is_absolute()) {
      return Remedy{
          format("remove {} from PYTHONPATH", entry), "", false,
          Adjust{{{{"PYTHONPATH", Exposure::Mode::remove, Exposure::Base::machine, entry}}}}};
    }
  }
  const auto home = environment.home();
  if (!home || !is_within(site, real_path(*home / ".local/lib"))) {
    return std::nullopt;
  }
  return Remedy{"stop Python from using ~/.local", "export PYTHONNOUSERSITE=1", false,
                Adjust{{{Exposure::setting("PYTHONNOUSERSITE", "1")}}}};
}

}  // namespace underpin
