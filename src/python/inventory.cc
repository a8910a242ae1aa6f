#include "python/inventory.h"

#include "python/site.h"
#include "system/parallel.h"

namespace underpin {

Inventory::Inventory(PythonInstallation python)
    : python_(std::move(python)), sites_(python_.site_folders) {
  Paths seen;
  for (const fs::path& site : python_.search_path) {
    if (!contains(seen, real_path(site))) {
      seen.push_back(real_path(site));
      read_site(fs::absolute(site));
    }
  }
  read_conda_meta();
}

void Inventory::read_site(const fs::path& site) {
  const auto read = [&](const std::string& entry) {
    return entry.ends_with(".dist-info") || entry.ends_with(".egg-info")
               ? PackageRecord::of_info_folder(site / entry)
               : std::nullopt;
  };
  for (std::optional<PackageRecord>& record : map_in_parallel(list_folder(site), read)) {
    if (record) {
      append_once(sites_, site);
      const bool is_first =
          by_name_.try_emplace(normal_project_name(record->name), packages_.size()).second;
      (is_first ? packages_ : hidden_).push_back(std::move(*record));
    }
  }
}

void Inventory::read_conda_meta() {
  const std::string site = own_site().lexically_relative(prefix());
  for (std::optional<PackageRecord>& record :
       map_in_parallel(glob_under(prefix(), "conda-meta/*.json"), PackageRecord::of_conda_meta)) {
    if (!record) {
      continue;
    }
    for (ListedFile& listed : record->files) {
      // For a package of pure Python, some tools note the path in the archive.
      if (listed.path.starts_with("site-packages/")) {
        listed.path = site + listed.path.substr(listed.path.find('/'));
      }
      if (listed.path.starts_with(site)) {
        const std::size_t end = listed.path.find_first_of("/.", site.size() + 1);
        append_once(record->modules, listed.path.substr(site.size() + 1, end - site.size() - 1));
      }
    }
    for (PackageRecord& package : packages_) {
      if (record->has_installed(package)) {  // its builder may have left another name there
        package.installer = PackageRecord::Installer::conda;
        package.is_direct = package.may_be_built_here = false;
      }
    }
    conda_packages_.push_back(std::move(*record));
  }
}

fs::path Inventory::own_site() const {
  const Paths& sites = python_.site_folders;
  const auto own = std::ranges::find_if(sites, [&](const fs::path& site) {
    return is_within(real_path(site), real_path(prefix())) && !is_site_of_layer(site);
  });
  return own == sites.end() ? python_.standard_library / "site-packages" : *own;
}

bool Inventory::has_pip() const {
  return std::ranges::any_of(python_.search_path, [](const fs::path& folder) {
    return is_file(folder / "pip/__main__.py");
  });
}

const PackageRecord* Inventory::find(std::string_view name) const {
  const auto found = by_name_.find(normal_project_name(name));
  return found == by_name_.end() ? nullptr : &packages_[found->second];
}

const PackageRecord* Inventory::owner_of(const std::string& top_level_module) const {
  const auto found = std::ranges::find_if(packages_, [&](const PackageRecord& package) {
    return contains(package.modules, top_level_module);
  });
  const PackageRecord* const namesake = find(top_level_module);
  if (namesake != nullptr && contains(namesake->modules, top_level_module)) {
    return namesake;  // and not one of the plug-ins that add files to its folder
  }
  return found == packages_.end() ? nullptr : &*found;
}

const PackageRecord* Inventory::conda_record_of(const PackageRecord& package) const {
  const PackageRecord* best = nullptr;
  const auto shared = [&](const PackageRecord& record) {
    return std::ranges::count_if(
        record.modules, [&](const std::string& one) { return contains(package.modules, one); });
  };
  for (const PackageRecord& record : conda_packages_) {
    if (shared(record) > 0 && real_path(package.base) == real_path(own_site()) &&
        (best == nullptr || record.is_called(package.name) ||
         (!best->is_called(package.name) && shared(record) > shared(*best)))) {
      best = &record;
    }
  }
  return best;
}

std::vector<Requirement> Inventory::requirements_of(const PackageRecord& package) const {
  std::vector<Requirement> all;
  for (const Requirement& requirement : package.requirements) {
    if (!requirement.applies_to(python_.abi)) {
      continue;
    }
    all.push_back(requirement);
    const PackageRecord* const required = find(requirement.name);
    for (const std::string& extra : required == nullptr ? Strings() : requirement.extras) {
      std::ranges::copy_if(
          required->requirements, std::back_inserter(all), [&](const Requirement& further) {
            return contains_text(further.marker, extra) && further.applies_to(python_.abi, extra);
          });
    }
  }
  return all;
}

}  // namespace underpin
