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

bool is_made_by_uv(const Inventory& inventory) {
  const auto count = [&](Installer installer) {
    return std::ranges::count(inventory.packages(), installer, &PackageRecord::installer);
  };
  return count(Installer::uv) > count(Installer::pip) ||
         contains_text(read_settings_file(inventory.prefix() / "pyvenv.cfg"), "\nuv = ");
}

}  // namespace

std::string conda_tool_of(const fs::path& prefix) {
  static const Pattern command(R"((?m)^# cmd: (?:\S*/)?(micromamba|mamba|conda)[ /-])");
  const Strings tools = command.find_all(read_settings_file(prefix / "conda-meta/history"));
  return tools.empty() ? "conda" : tools.back();
}

Strings channel_options(const PackageRecord::CondaArchive& archive) {
  // The URL ends in CHANNEL/linux-64/FILE.
  const fs::path channel = fs::path(archive.url).parent_path().parent_path();
  return channel.empty() || channel.parent_path().filename() == "pkgs"
             ? Strings()
             : Strings{"-c", channel.filename()};
}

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
  return command_of(start("install"),
                    python == records.end() ? Strings() : channel_options(python->archive.value()),
                    requirements);
}

std::string InstallerCommands::uninstall(const Strings& names) const {
  return command_of(start("uninstall"), tool_ == Tool::pip ? Strings{"--yes"} : Strings(), names);
}

std::string InstallerCommands::reinstall(const PackageRecord& package,
                                         const PackageRecord* other) const {
  if (tool_ == Tool::pixi || tool_ == Tool::pixi_from_index) {
    return command_of(start("reinstall"), {"--environment", inventory_.prefix().filename()},
                      {package.name});
  }
  std::string removal;
  if (other != nullptr && other->installer != Installer::conda) {
    removal = InstallerCommands(inventory_, *other).uninstall({other->name}) + " && ";
  }
  if (const auto& archive = package.archive) {
    return removal + command_of(start("install"), channel_options(*archive),
                                {"--force-reinstall", format("{}={}={}", package.name,
                                                             package.version, archive->build)});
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
