#include "keep/installs.h"

#include <set>

#include "base/escape.h"
#include "environments/installers.h"
#include "machine/package_manager.h"
#include "python/site.h"
#include "repair/activation.h"

namespace underpin {
namespace {

constexpr std::uint64_t largest_file_record = 100'000'000;

std::optional<fs::path> conda_tool_for(const fs::path& prefix, const Environment& environment) {
  const std::string name = conda_tool_of(prefix);
  for (const std::string& named :
       {environment.find_program(name).value_or("").native(),
        environment.get("CONDA_EXE").value_or(""), environment.get("MAMBA_EXE").value_or("")}) {
    if (fs::path(named).filename() == name && is_program(named)) {
      return named;
    }
  }
  return find_conda_tool(environment);
}

std::string conda_command(const Install& install, const std::string& verb, Strings arguments,
                          const Strings& specifications) {
  arguments.insert(arguments.begin(),
                   {install.conda_tool, verb, "--yes", "--prefix", install.prefix});
  arguments.insert(arguments.end(), specifications.begin(), specifications.end());
  return shell_join(arguments);
}

/// An archive is called NAME-VERSION-BUILD.conda or .tar.bz2.
std::string exact_specification(const Package& package) {
  const std::string stem =
      replace_all(replace_all(package.file_name, ".conda", ""), ".tar.bz2", "");
  return format("{}={}={}", package.name, package.version, stem.substr(stem.rfind('-') + 1));
}

std::string exact_specification(const PackageRecord& record) {
  return format("{}={}={}", record.name, record.version, record.archive.value().build);
}

bool is_pixi_environment(const fs::path& prefix) {
  return prefix.parent_path().parent_path().filename() == ".pixi";
}

std::optional<Install> plan_conda_install(Install install, const Environment& environment) {
  const std::optional<fs::path> tool = conda_tool_for(install.prefix, environment);
  if (!tool || !is_writable(install.prefix / "conda-meta")) {
    return std::nullopt;
  }
  install.conda_tool = *tool;
  const bool is_solved = !install.layer.effects.site.empty();  // with all that is installed
  const PackageRecords installed = conda_records_in(install.prefix);
  Strings options = {"-c", "conda-forge"};
  Strings specifications;
  for (const Package& package : wanted_packages(install.layer)) {
    specifications.push_back(is_solved ? exact_specification(package)
                                       : format("{}={}", package.name, package.version));
    const auto same = std::ranges::find(installed, package.name, &PackageRecord::name);
    if (same != installed.end() && exact_specification(*same) == specifications.back()) {
      options = channel_options(same->archive.value());
      options.emplace_back("--force-reinstall");
    }
  }
  options.emplace_back(is_solved ? "--no-deps" : "--freeze-installed");
  install.command = conda_command(install, "install", options, specifications);
  const bool fits =
      is_solved ||
      capture({{"/bin/sh", "-c", install.command + " --dry-run"}, environment, "/"}).succeeded();
  return fits ? std::optional(install) : std::nullopt;
}

/// The one that manages the package, or else the other.
std::optional<InstallerCommands> wheel_installer(const Inventory& inventory,
                                                 const std::string& name,
                                                 const Environment& environment) {
  using Tool = InstallerCommands::Tool;
  const PackageRecord* const package = inventory.find(name);
  const Tool own = (package == nullptr ? InstallerCommands(inventory, false)
                                       : InstallerCommands(inventory, *package))
                       .tool();
  if (environment.find_program("uv") && (own == Tool::uv || !inventory.has_pip())) {
    return InstallerCommands(inventory, Tool::uv);
  }
  return inventory.has_pip() ? std::optional(InstallerCommands(inventory, Tool::pip))
                             : std::nullopt;
}

std::optional<Install> plan_wheel_install(Install install, const Inventory& inventory,
                                          const Environment& environment) {
  const auto installer =
      wheel_installer(inventory, install.layer.packages.front().name, environment);
  if (!installer) {
    return std::nullopt;
  }
  Strings names;
  Strings releases;
  for (const Package& package : install.layer.packages) {
    names.push_back(package.name);
    releases.push_back(package.name + "==" + package.version);
  }
  install.command =
      installer->install(releases, {"--force-reinstall", "--no-deps", "--only-binary", ":all:"});
  install.way_back = {installer->uninstall(names)};
  return install;
}

/// The files of the releases that the layer replaces, and any other that its own take the place of.
/// Nothing if one of those releases does not list its files.
std::optional<Paths> files_replaced_by(const Layer& layer, const fs::path& layer_prefix,
                                       const Inventory& inventory) {
  std::set<fs::path> files;
  for (const Package& package : layer.packages) {
    const PackageRecord* const old = inventory.find(package.name);
    if (package.origin != Origin::pypi || old == nullptr ||
        real_path(old->base) != real_path(layer.effects.site)) {
      continue;
    }
    if (!is_file(old->path / "RECORD")) {
      return std::nullopt;
    }
    for (const ListedFile& file :
         parse_whole_file_record(read_file(old->path / "RECORD", largest_file_record))) {
      files.insert((old->base / file.path).lexically_normal());
    }
  }
  walk_files(
      layer_prefix, SIZE_MAX, [](const fs::path& /*folder*/) { return true; },
      [&](const fs::path& file) {
        if (!fs::is_symlink(file)) {
          files.insert(prefix_of_site(layer.effects.site) / file.lexically_relative(layer_prefix));
        }
      });
  return Paths(files.begin(), files.end());
}

/// A distribution marks its own Python, and then pip and uv refuse to change it.
bool may_install_into(const fs::path& site, const Inventory& inventory) {
  return real_path(site) == real_path(inventory.own_site()) && is_writable(site) &&
         (is_file(inventory.prefix() / "pyvenv.cfg") ||
          !is_file(inventory.python().standard_library / "EXTERNALLY-MANAGED"));
}

}  // namespace

std::optional<Install> plan_install(const Layer& layer, const fs::path& conda_environment,
                                    const fs::path& project_root, const Environment& environment) {
  const fs::path& site = layer.effects.site;
  Install install{layer, site.empty() ? conda_environment : prefix_of_site(site)};
  // pixi would remove what its manifest does not have.
  if (layer.packages.empty() || install.prefix.empty() || is_pixi_environment(install.prefix)) {
    return std::nullopt;
  }
  const bool is_condas = layer.packages.front().origin == Origin::conda_forge;
  if (site.empty()) {
    return is_condas ? plan_conda_install(install, environment) : std::nullopt;
  }
  const Inventory inventory(PythonInstallation::find(layer.effects.python, environment, Root()));
  const auto replaced =
      files_replaced_by(layer, prefix_of(layer, project_root, environment), inventory);
  if (!replaced || !may_install_into(site, inventory)) {
    return std::nullopt;
  }
  install.replaced_files = *replaced;
  return is_condas ? plan_conda_install(install, environment)
                   : plan_wheel_install(install, inventory, environment);
}

bool is_installed_on_machine(const Layer& layer, const Environment& environment) {
  const auto is_installed = [&](const Package& package) {
    const bool is_debs = package.origin == Origin::apt;
    if ((!is_debs && package.origin != Origin::dnf) ||
        package.role == Package::Role::earlier_release) {
      return false;
    }
    const Strings query =
        is_debs ? Strings{"dpkg-query", "--show", "--showformat=${db:Status-Status} ${Version}\n",
                          package.name}
                : Strings{"rpm", "--query", "--queryformat=installed %{EVR}\n", package.name};
    const std::string version =
        package.role == Package::Role::wanted_version ? package.version : "";
    return contains_text('\n' + capture({query, helper_environment(environment)}).output,
                         "\ninstalled " + version);
  };
  return !layer.packages.empty() && std::ranges::all_of(wanted_packages(layer), is_installed);
}

Paths records_of_install(const Layer& layer, const fs::path& prefix) {
  Paths records;
  for (const Package& package : wanted_packages(layer)) {
    Paths found =
        package.origin == Origin::pypi
            ? glob_under(layer.effects.site, format("*-{}.dist-info", package.version))
            : glob_under(prefix, format("conda-meta/{}-{}-*.json", package.name, package.version));
    std::erase_if(found, [&](const fs::path& record) {
      const std::string name = record.filename();
      return package.origin == Origin::pypi &&
             normal_project_name(name.substr(0, name.find('-'))) !=
                 normal_project_name(package.name);
    });
    if (found.empty()) {
      return {};
    }
    records.push_back(found.front());
  }
  return records;
}

fs::path lock_file_of(const Install& install) {
  for (const char* name : {"uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock"}) {
    if (fs::path file = install.prefix.parent_path() / name; is_file(file)) {
      return file;
    }
  }
  return {};
}

PackageRecords conda_records_in(const fs::path& prefix) {
  PackageRecords records;
  for (const fs::path& file : glob_under(prefix, "conda-meta/*.json")) {
    if (std::optional<PackageRecord> record = PackageRecord::of_conda_meta(file)) {
      records.push_back(std::move(*record));
    }
  }
  return records;
}

Strings conda_way_back(const Install& install, const PackageRecords& before) {
  const PackageRecords after = conda_records_in(install.prefix);
  Strings added;
  for (const PackageRecord& record : after) {
    if (std::ranges::count(before, record.name, &PackageRecord::name) == 0) {
      added.push_back(record.name);
    }
  }
  std::map<Strings, Strings> lost_by_channel;
  for (const PackageRecord& record : before) {
    if (std::ranges::count(after, record.path, &PackageRecord::path) == 0) {
      lost_by_channel[channel_options(record.archive.value())].push_back(
          exact_specification(record));
    }
  }
  Strings commands;
  if (!added.empty()) {
    commands.push_back(conda_command(install, "remove", {"--force"}, added));
  }
  for (const auto& [channel, specifications] : lost_by_channel) {
    Strings options = channel;
    options.emplace_back("--no-deps");
    commands.push_back(conda_command(install, "install", options, specifications));
  }
  return commands;
}

void save_files(const Paths& files, const fs::path& backup) {
  remove_tree(backup);
  for (const fs::path& file : files) {
    if (is_file(file)) {
      make_folders(backup / file.parent_path().relative_path());
      link_or_copy(file, backup / file.relative_path());
    }
  }
}

void restore_files(const fs::path& backup) {
  walk_files(
      backup, SIZE_MAX, [](const fs::path& /*folder*/) { return true; },
      [&](const fs::path& saved) {
        const fs::path file = "/" / saved.lexically_relative(backup);
        make_folders(file.parent_path());
        fs::remove(file);
        link_or_copy(saved, file);
      });
}

}  // namespace underpin
