#include "environments/installers.h"

#include "base/escape.h"
#include "base/pattern.h"
#include "machine/prober.h"
#include "python/versions.h"

namespace underpin {
namespace {

using Installer = PackageRecord::Installer;

std::string command_of(Strings start, const Strings& options, const Strings& arguments) {
  start.insert(start.end(), options.begin(), options.end());
  start.insert(start.end(), arguments.begin(), arguments.end());
  return shell_join(start);
}

/// The one that changed the environment last.
std::string conda_tool_of(const fs::path& prefix) {
  static const Pattern command(R"((?m)^# cmd: (?:\S*/)?(micromamba|mamba|conda)[ /-])");
  const Strings tools = command.find_all(read_settings_file(prefix / "conda-meta/history"));
  return tools.empty() ? "conda" : tools.back();
}

/// "conda-forge" for a URL that ends in conda-forge/linux-64/FILE. Empty for the default channels.
std::string channel_of(const PackageRecord::CondaArchive& archive) {
  const fs::path channel = fs::path(archive.url).parent_path().parent_path();
  return channel.parent_path().filename() == "pkgs" ? "" : channel.filename();
}

bool is_made_by_uv(const Inventory& inventory) {
  const auto count = [&](Installer installer) {
    return std::ranges::count(inventory.packages(), installer, &PackageRecord::installer);
  };
  return count(Installer::uv) > count(Installer::pip) ||
         contains_text(read_settings_file(inventory.prefix() / "pyvenv.cfg"), "\nuv = ");
}

}  // namespace

InstallerCommands::InstallerCommands(const Inventory& inventory, bool is_condas)
    : inventory_(inventory), tool_(is_made_by_uv(inventory) ? Tool::uv : Tool::pip) {
  if (inventory.prefix().parent_path().parent_path().filename() == ".pixi") {
    tool_ = is_condas ? Tool::pixi : Tool::pixi_from_index;
  } else if (is_condas) {
    tool_ = Tool::conda;
  }
}

InstallerCommands::InstallerCommands(const Inventory& inventory, const PackageRecord& package)
    : InstallerCommands(
          inventory, package.installer == Installer::conda && !inventory.conda_packages().empty()) {
  if (package.installer == Installer::uv && tool_ == Tool::pip) {
    tool_ = Tool::uv;
  } else if (package.installer == Installer::pip && inventory.has_pip()) {
    tool_ = Tool::pip;
  }
}

Strings InstallerCommands::start(const std::string& verb) const {
  const std::string python = inventory_.python().program;
  switch (tool_) {
    case Tool::pip:
      return {python, "-m", "pip", verb};
    case Tool::uv:
      return {"uv", "pip", verb, "--python", python};
    case Tool::conda:
      return {conda_tool_of(inventory_.prefix()), verb, "--prefix", inventory_.prefix()};
    case Tool::pixi:
    case Tool::pixi_from_index:
      break;
  }
  return {"pixi", verb, "--manifest-path",
          inventory_.prefix().parent_path().parent_path().parent_path()};
}

std::string InstallerCommands::install(const Strings& requirements, const Strings& options) const {
  if (tool_ == Tool::pixi || tool_ == Tool::pixi_from_index) {
    return command_of(start("add"), tool_ == Tool::pixi ? Strings() : Strings{"--pypi"},
                      requirements);
  }
  if (tool_ != Tool::conda) {
    return command_of(start("install"), options, requirements);
  }
  const PackageRecords& records = inventory_.conda_packages();
  const auto python = std::ranges::find(records, "python", &PackageRecord::name);
  const std::string channel = python == records.end() ? "" : channel_of(python->archive.value());
  return command_of(start("install"), channel.empty() ? Strings() : Strings{"-c", channel},
                    requirements);
}

std::string InstallerCommands::reinstall(const PackageRecord& package,
                                         const PackageRecord* other) const {
  if (tool_ == Tool::pixi || tool_ == Tool::pixi_from_index) {
    return command_of(start("reinstall"), {"--environment", inventory_.prefix().filename()},
                      {package.name});
  }
  std::string removal;
  if (other != nullptr && other->installer != Installer::conda) {
    const InstallerCommands others(inventory_, *other);
    removal = command_of(others.start("uninstall"),
                         others.tool_ == Tool::pip ? Strings{"--yes"} : Strings(), {other->name}) +
              " && ";
  }
  if (const auto& archive = package.archive) {
    const std::string channel = channel_of(*archive);
    return removal +
           command_of(start("install"), channel.empty() ? Strings() : Strings{"-c", channel},
                      {"--force-reinstall",
                       format("{}={}={}", package.name, package.version, archive->build)});
  }
  return removal +
         install({package.name + "==" + package.version}, {"--force-reinstall", "--no-deps"});
}

std::string InstallerCommands::rebuild(const PackageRecord& package) const {
  return install({format("{}=={}", package.name, public_version(package.version))},
                 {"--force-reinstall", "--no-deps", "--no-build-isolation", "--no-cache-dir",
                  "--no-binary", package.name});
}

}  // namespace underpin
