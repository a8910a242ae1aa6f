#include "machine/prerequisites.h"

#include "machine/mpi_abi.h"
#include "machine/tools.h"
#include "system/probe_files.h"

namespace underpin {
namespace {

using SightKind = Prerequisite::Kind;

std::optional<InstalledItem> sight_program(const std::string& name, const Prober& prober) {
  const auto path = first_on_path(name, prober.environment());
  if (!path) {
    return std::nullopt;
  }
  const std::string flag = name.starts_with("swig") ? "-version" : "--version";
  return InstalledItem{
      SightKind::program, name, *path,
      tells_version(name) ? version_in_banner(ask_banner(*path, flag, prober).output) : ""};
}

std::optional<InstalledItem> sight(SightKind kind, const std::string& name, const Machine& machine,
                                   Loader& loader, const Prober& prober) {
  fs::path path;
  if (kind == SightKind::program && !contains(tool_families, name)) {
    return sight_program(name, prober);
  }
  if (kind == SightKind::header) {
    path = first_file_in(header_folders(prober.environment(), machine.cuda.toolkits), name);
  } else if (kind == SightKind::link_library) {
    Paths folders = link_folders(prober.environment(), machine.cuda.toolkits);
    folders.emplace_back("/usr/lib64/atlas");
    path = first_file_in(folders, format("lib{}.so", name));
    path = path.empty() ? first_file_in(folders, format("lib{}.a", name)) : path;
  } else if (const auto found =
                 kind == SightKind::library ? find_library(loader, name) : std::nullopt) {
    return InstalledItem{kind, name, found->path, "", mpi_abi_of(*found->file)};
  }
  return path.empty() ? std::nullopt : std::optional(InstalledItem{kind, name, path});
}

}  // namespace

NeedSearch ask_python(const fs::path& python, const Strings& modules, const Prober& prober) {
  Strings command = {python, "-c", std::string(probes::modules_script()),
                     prober.environment().get("PYTHONPATH").value_or("")};
  command.insert(command.end(), modules.begin(), modules.end());
  const Trial trial = prober.run(command, "/");
  if (!trial.succeeded()) {
    return {.python_failure = trial};
  }
  InstalledItems installed;
  for (const std::string_view line : split(trial.output, "\n")) {
    const auto fields = words(line);
    if (fields.size() > 1 && fields[0] == "headers") {
      installed.push_back({SightKind::component, "python-headers", std::string(line.substr(8))});
    } else if (fields.size() > 1 && fields[0] == "module") {
      installed.push_back({SightKind::module, std::string(fields[1]), python,
                           std::string(fields.size() > 2 ? fields[2] : "")});
    }
  }
  return {installed};
}

NeedSearch look_for(const std::vector<Prerequisite>& needs, const Machine& machine,
                    const fs::path& python, const Prober& prober) {
  Loader loader(prober.environment());
  InstalledItems installed;
  Strings modules;
  for (const Prerequisite& need : needs) {
    for (const std::string& name : need.names) {
      if (need.kind == SightKind::module) {
        modules.push_back(format("{}:{}", name, name == need.name() ? need.pip : ""));
      } else if (const auto found = sight(need.kind, name, machine, loader, prober)) {
        installed.push_back(*found);
      }
    }
  }
  NeedSearch search = python.empty() ? NeedSearch() : ask_python(python, modules, prober);
  std::ranges::copy(installed, std::back_inserter(search.installed));
  return search;
}

}  // namespace underpin
