#include "environments/owners.h"

#include "environments/installers.h"
#include "environments/package_remedies.h"
#include "knowledge/upstream.h"
#include "python/site.h"

namespace underpin {
namespace {

/// Of NVIDIA's wheels that have a library, those for the program's CUDA. With several and no sign
/// of that, none.
Strings wheels_for_cuda(Strings wheels, const std::string& major) {
  std::erase_if(wheels, [](const std::string& wheel) { return !wheel.starts_with("nvidia-"); });
  if (wheels.size() > 1 || !major.empty()) {
    std::erase_if(wheels, [&](const std::string& wheel) {
      const bool is_marked = contains_text(wheel, "-cu1");  // NVIDIA stopped that with CUDA 13
      return major.empty() ||
             (is_marked ? !contains_text(wheel, "-cu" + major) : version_less(major, "13"));
    });
  }
  return wheels;
}

/// If an installed package requires `name`: that requirement, and then its others that are absent.
std::vector<Requirement> absent_beside(const Inventory& inventory, const std::string& name) {
  for (const PackageRecord& package : inventory.packages()) {
    std::vector<Requirement> absent = inventory.requirements_of(package);
    std::erase_if(absent,
                  [&](const Requirement& one) { return inventory.find(one.name) != nullptr; });
    const auto others = std::ranges::stable_partition(absent, [&](const Requirement& one) {
      return normal_project_name(one.name) == normal_project_name(name);
    });
    if (others.begin() != absent.begin()) {
      // conda's packagers leave out requirements that they do without.
      absent.resize(package.installer == PackageRecord::Installer::conda ? 1 : absent.size());
      return absent;
    }
  }
  return {};
}

/// If a package of conda needs the library and lacks a dependency, the library is in that.
std::optional<Remedy> installing_dependencies_for(const Inventory& inventory, const Need& library) {
  for (const PackageRecord& record : inventory.conda_packages()) {
    if (const Strings absent = absent_dependencies(record, inventory);
        !absent.empty() && std::ranges::any_of(record.binaries(), [&](const fs::path& binary) {
          return contains(ElfFile(binary).needed(), library.name);
        })) {
      return installing_with_conda(inventory, absent, library);
    }
  }
  return std::nullopt;
}

std::optional<Remedy> installing_owner_of(const Inventory& inventory, const Need& need) {
  const std::vector<Upstream> projects = upstream_of(need);
  const Upstream upstream = projects.empty() ? Upstream() : projects.front();
  const bool is_library = need.kind == Need::Kind::library;
  Strings names = upstream.pip;
  if (!is_library && names.empty()) {
    names = {need.name.substr(0, need.name.find('.'))};  // only if a package requires that
  }
  std::vector<Requirement> chosen;
  for (const std::string& name : names) {
    const std::optional<Requirement> known = Requirement::parse(name);
    if (!known || (inventory.find(known->name) != nullptr && !is_library)) {
      return std::nullopt;  // it is here, so the fault is another
    }
    chosen = chosen.empty() ? absent_beside(inventory, known->name) : chosen;
  }
  const Strings fitting =
      is_library ? wheels_for_cuda(upstream.pip, need.cuda_major) : upstream.pip;
  if (chosen.empty() && !fitting.empty()) {
    chosen = {Requirement::parse(fitting.front()).value()};
  }
  if (chosen.empty()) {
    return std::nullopt;
  }
  Remedy remedy = installing(inventory, chosen, need);
  remedy.summary = "install " + chosen.front().text();
  if (normal_project_name(chosen.front().name) != normal_project_name(need.name)) {
    remedy.summary += ", which has " + need.name;
  }
  if (chosen.size() > 1) {
    remedy.summary += ", and " + counted(chosen.size() - 1, "other missing requirement");
  }
  if (!is_library && !upstream.conda.empty() && !inventory.conda_packages().empty()) {
    auto& requests = std::get<LayerPackages>(remedy.action).requests;
    requests.insert(requests.begin(),
                    {PackageRequest::Source::conda, {upstream.conda + chosen.front().specifiers}});
    remedy.command = InstallerCommands(inventory, true).install(requests.front().wanted);
  }
  return remedy;
}

}  // namespace

void offer_owner(Finding& finding, const Inventory& inventory) {
  std::vector<Remedy>& remedies = finding.remedies;
  const auto from_elsewhere = std::ranges::find_if(remedies, [](const Remedy& remedy) {
    return std::holds_alternative<UnpackPackage>(remedy.action);
  });
  std::optional<Remedy> remedy;
  if (finding.cause == Cause::missing_library && from_elsewhere != remedies.end()) {
    Need need = std::get<UnpackPackage>(from_elsewhere->action).need;
    const bool is_for_python =
        !need.host.empty() || std::ranges::any_of(need.importers, [](const fs::path& file) {
          return site_folder_above(file).has_value();
        });
    if (is_for_python && need.conda_package.empty()) {
      remedy = installing_dependencies_for(inventory, need);
      remedy = remedy ? remedy : installing_owner_of(inventory, need);
    }
  } else if (finding.cause == Cause::python_module_missing && !finding.is_repairable()) {
    remedy = installing_owner_of(inventory, {Need::Kind::python_module, finding.subject});
    if (remedy) {  // it takes the place of advice that names no package
      std::erase_if(remedies,
                    [](const Remedy& one) { return one.summary.starts_with("install "); });
      remedies.insert(remedies.begin(), *remedy);
    }
    return;
  }
  if (remedy && std::ranges::count(remedies, remedy->summary, &Remedy::summary) == 0) {
    remedies.insert(from_elsewhere, *remedy);
  }
}

}  // namespace underpin
