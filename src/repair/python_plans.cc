#include "repair/python_plans.h"

#include "environments/builds.h"
#include "environments/faults.h"
#include "environments/installers.h"
#include "loader/companions.h"
#include "packages/conda.h"
#include "packages/python_index.h"
#include "python/site.h"
#include "python/versions.h"
#include "repair/activation.h"
#include "repair/store.h"
#include "supply/python_layer.h"

namespace underpin {
namespace {

using Source = PackageRequest::Source;

Inventory inventory_of(const fs::path& python, const Environment& environment) {
  return Inventory(PythonInstallation::find(python, environment, Root()));
}

PythonIndex index_for(const Inventory& inventory, const std::string& name,
                      const Environment& environment, const Progress& progress) {
  const PackageRecord* const package = inventory.find(name);
  const InstallerCommands commands = package == nullptr ? InstallerCommands(inventory, false)
                                                        : InstallerCommands(inventory, *package);
  const std::optional<fs::path> uv = environment.find_program("uv");
  if (!uv && !inventory.has_pip()) {
    throw Error(format("{} has no pip, and uv is not on PATH", inventory.python().program));
  }
  const bool takes_uv = commands.tool() == InstallerCommands::Tool::uv || !inventory.has_pip();
  return {inventory.python().program, takes_uv ? uv : std::nullopt, environment, progress};
}

bool is_requested(const PackageRequest& request, const PackageRecord& package) {
  return std::ranges::any_of(request.wanted, [&](const std::string& wanted) {
    const std::string name = Requirement::parse(wanted).value_or(Requirement()).name;
    // To conda, typing-extensions and typing_extensions are two packages.
    return package.archive ? package.name == name : package.is_called(name);
  });
}

/// Frameworks and NumPy stay, and so does each requirement of another package that is met now.
Strings constraints_for(const PackageRequest& request, const Inventory& inventory) {
  Strings constraints;
  for (const PackageRecord& package : inventory.packages()) {
    if (is_requested(request, package)) {
      continue;
    }
    if (is_foundation(package)) {
      constraints.push_back(package.name + "==" + package.version);
    }
    for (const Requirement& requirement : package.requirements) {
      const PackageRecord* const required =
          requirement.specifiers.empty() ? nullptr : inventory.find(requirement.name);
      if (required != nullptr && requirement.applies_to(inventory.python().abi) &&
          meets_specifiers(required->version, requirement.specifiers)) {
        append_once(constraints, requirement.text());
      }
    }
  }
  return constraints;
}

Package archive_of(const PackageRecord& record) {
  const PackageRecord::CondaArchive& archive = record.archive.value();
  Package package{
      Origin::conda_forge, record.name,  record.version, fs::path(archive.url).filename(),
      archive.sha256,      archive.size, archive.url};
  if (!is_plain_name(package.name) || !is_plain_name(package.version) ||
      !is_plain_name(package.file_name) || package.sha256.empty()) {
    throw Error(format("conda's record of {} lacks a URL or a SHA-256 hash", record.name));
  }
  return package;
}

/// All else stays as it is, so no library comes into the process in two releases.
Packages solve_with_conda(const PackageRequest& request, const Inventory& inventory,
                          PackageSources& sources, const Progress& progress) {
  Strings specifications = request.wanted;
  Strings kept;
  for (const PackageRecord& record : inventory.conda_packages()) {
    if (is_requested(request, record) && request.is_exact) {
      return {archive_of(record)};
    }
    if (!is_requested(request, record)) {
      specifications.push_back(
          format("{}=={}={}", record.name, record.version, record.archive.value().build));
      kept.push_back(record.name);
    }
  }
  progress("asking conda-forge for " + join(request.wanted, " with "));
  try {
    Packages packages =
        dynamic_cast<CondaSource&>(sources.of(Origin::conda_forge)).solve(specifications);
    std::erase_if(packages, [&](const Package& one) { return contains(kept, one.name); });
    return packages;
  } catch (const Unsolvable&) {
    throw Error(format("conda-forge has no {} that fits the packages that are installed",
                       join(request.wanted, " with ")));
  }
}

/// The one that was asked for comes first.
void put_first(Packages& packages, const PackageRequest& request) {
  std::ranges::stable_partition(packages, [&](const Package& package) {
    return is_requested({.wanted = {request.wanted.front()}}, {.name = package.name});
  });
}

/// A layer may not bring a fault that the files show, nor keep the one that it is made for.
void require_no_fault(const Layer& layer, const LayerPackages& action, const Finding& finding,
                      const Environment& environment) {
  const Inventory inventory = inventory_of(action.python, environment);
  const auto is_new = [&](const PackageRecord& record) {
    return std::ranges::any_of(layer.packages,
                               [&](const Package& one) { return record.is_called(one.name); });
  };
  for (const PackageFault& fault :
       judge_packages(inventory, environment, find_damage(inventory, is_new), is_new)) {
    if (fault.finding.severity == Severity::error &&
        (fault.finding.cause == finding.cause || fault.kind == PackageFault::Kind::misfit)) {
      throw Error("that would not help: " + fault.finding.summary);
    }
  }
}

/// A package of a private index may have a namesake in a public one, which must never run.
void require_same_sources(const PackageRecord& installed, const fs::path& layer_site) {
  for (const ListedFile& file : installed.files) {
    std::error_code absent;
    if (!file.is_binary() && file.size &&
        *file.size != fs::file_size(layer_site / file.path, absent)) {
      throw Error(format("the {} in your index is not the one that is installed: {} differs",
                         installed.title(), file.path));
    }
  }
}

void require_need(const Need& need, const Layer& layer, const fs::path& prefix) {
  const std::string top = need.name.substr(0, need.name.find('.'));
  const bool has_it =
      need.kind == Need::Kind::library
          ? std::ranges::any_of(
                libraries_under(prefix, Root()),
                [&](const std::string& path) { return path.ends_with('/' + need.name); })
          : std::ranges::any_of(list_folder(prefix / layer_site_folder),
                                [&](const std::string& entry) {
                                  return entry == top || entry.starts_with(top + '.');
                                });
  if (!has_it) {
    throw Error(format("{} {} does not have {}", layer.packages.front().name,
                       layer.packages.front().version, need.name));
  }
}

Remedy permanent_fix(const Remedy& remedy, const PackageRequest& request, const Packages& packages,
                     const Inventory& inventory) {
  if (request.is_exact) {
    return {"to fix this permanently, " + remedy.summary, remedy.command};
  }
  Strings releases;
  for (const Package& package : packages) {
    if (is_requested(request, {.name = package.name})) {
      releases.push_back(package.name + "==" + package.version);
    }
  }
  const std::optional<Need>& need = std::get<LayerPackages>(remedy.action).need;
  return {format("to fix this permanently, install it in the environment{}",
                 need && need->kind == Need::Kind::library
                     ? "; if the library is still not found, put its folder under nvidia/ on "
                       "LD_LIBRARY_PATH"
                     : ""),
          InstallerCommands(inventory, request.source == Source::conda).install(releases)};
}

std::string layer_summary(const Packages& packages, const PackageRequest& request) {
  return format("put {} {}{} from {} in a layer over the environment, which is not changed",
                packages.front().name, packages.front().version,
                packages.size() == 1 ? "" : " and " + counted(packages.size() - 1, "more package"),
                request.source == Source::index ? "your package index"
                : request.is_exact              ? "its conda channel"
                                                : "conda-forge");
}

}  // namespace

std::optional<Plan> plan_python_packages(const Finding& finding, const Remedy& remedy,
                                         const PackageRequest& request, const LayerBase& base,
                                         PackageSources& sources, const Progress& progress) {
  const auto& action = std::get<LayerPackages>(remedy.action);
  const Environment environment =
      with_layers(base.user_environment, base.layers, base.project_root);
  const Inventory inventory = inventory_of(action.python, environment);
  std::optional<PythonIndex> index;
  Packages packages;
  if (request.source == Source::conda) {
    packages = solve_with_conda(request, inventory, sources, progress);
  } else if (index = index_for(inventory, action.name, environment, progress); request.is_exact) {
    // pip downloads a wheel to tell its hash, so it is asked only after a yes.
    const Requirement exact = Requirement::parse(request.wanted.front()).value();
    packages = {{Origin::pypi, exact.name, exact.specifiers.substr(2)}};
  } else {
    packages = index->solve(request.wanted, constraints_for(request, inventory));
  }
  if (packages.empty()) {
    return std::nullopt;
  }
  put_first(packages, request);
  const std::string summary = layer_summary(packages, request);
  const PackageRecord* const installed = inventory.find(action.name);
  const bool is_other_build = finding.cause == Cause::python_version_mismatch ||
                              finding.cause == Cause::framework_version_mismatch;
  const auto restored = index && request.is_exact && installed != nullptr && !is_other_build
                            ? std::optional(*installed)
                            : std::nullopt;
  const auto step = [=, &finding, &action, &request, &sources](const Layers& below) {
    Layer draft{.packages = index && request.is_exact ? index->wheels_of(request.wanted) : packages,
                .effects = {.python = action.python, .site = action.site}};
    fetch_python_layer(draft, base.user_environment, sources, progress);
    Layer layer = LayerBuilder(finding, summary, {base.project_root, base.user_environment, below})
                      .from_python_packages(draft);
    const fs::path prefix = prefix_of(layer, base.project_root, base.user_environment);
    if (action.need) {
      require_need(*action.need, layer, prefix);
    }
    if (restored) {
      require_same_sources(*restored, site_in_layer(prefix, action.site));
    }
    Layers all = below;
    all.push_back(layer);
    require_no_fault(layer, action, finding,
                     with_layers(base.user_environment, all, base.project_root));
    return layer;
  };
  const bool is_stored = Store(environment).has(packages, action.site);
  return Plan{.summary = summary,
              .downloads = is_stored ? Packages() : packages,
              .permanent_fixes = {permanent_fix(remedy, request, packages, inventory)},
              .steps = {step},
              .findings = {&finding},
              .replaces_something = installed != nullptr};
}

void fetch_python_layer(const Layer& layer, const Environment& environment, PackageSources& sources,
                        const Progress& progress) {
  const fs::path& site = layer.effects.site;
  const Store store(environment);
  if (layer.packages.front().origin != Origin::pypi) {
    store.add_over(site, layer.packages, sources.of(Origin::conda_forge), progress);
    return;
  }
  store.add_over(site, layer.packages, progress, [&](const fs::path& draft) {
    index_for(inventory_of(layer.effects.python, environment), layer.packages.front().name,
              environment, progress)
        .unpack(layer.packages, site_in_layer(draft, site));
  });
}

}  // namespace underpin
