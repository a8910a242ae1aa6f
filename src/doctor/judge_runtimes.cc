#include "base/escape.h"
#include "doctor/doctor.h"
#include "doctor/remedies.h"

namespace underpin {
namespace {

bool is_older_runtime(const std::optional<CxxRuntime>& one,
                      const std::optional<CxxRuntime>& other) {
  return one && other && version_less(one->newest_version, other->newest_version);
}

Finding older_runtime_finding(const CxxRuntime& older, const CxxRuntime& system,
                              std::string summary) {
  Finding finding{Cause::environment_shadowing, "libstdc++.so.6", Severity::warning,
                  std::move(summary)};
  for (const CxxRuntime& runtime : {older, system}) {
    finding.observe(format("{} supports up to {}", runtime.path, runtime.newest_version));
  }
  finding.avoid = {"do not copy one over the other: the next update undoes it"};
  return finding;
}

std::optional<Finding> judge_cxx_runtime(const Runtimes& runtimes, const Settings& settings) {
  if (is_older_runtime(runtimes.loaded_cxx, runtimes.system_cxx)) {
    const fs::path folder = runtimes.loaded_cxx->path.parent_path();
    Finding finding = older_runtime_finding(
        *runtimes.loaded_cxx, *runtimes.system_cxx,
        "LD_LIBRARY_PATH makes every program load an older libstdc++ instead of the system's");
    finding.remedies.push_back(take_off(format("remove {} from the library path", folder),
                                        "LD_LIBRARY_PATH", folder, settings.variables));
    return finding;
  }
  if (is_older_runtime(runtimes.conda_cxx, runtimes.system_cxx)) {
    Finding finding = older_runtime_finding(
        *runtimes.conda_cxx, *runtimes.system_cxx,
        "conda's Python loads an older libstdc++ than the system's compiler builds for");
    finding.remedies.push_back({"update it, or build extensions with conda's own compiler",
                                shell_join({"conda", "install", "-p", runtimes.conda_prefix, "-c",
                                            "conda-forge", "libstdcxx-ng"})});
    return finding;
  }
  return std::nullopt;
}

std::optional<Finding> judge_conda_python(const Machine& machine) {
  const ToolCopies pythons = tools_of(machine.tools, "python");
  const auto system = std::ranges::find_if(pythons, [](const Tool& python) {
    return python.path.parent_path() == "/usr/bin" && python.version.starts_with('3');
  });
  // An environment that was activated by name is meant. The base one comes with every shell.
  const fs::path& prefix = machine.runtimes.conda_prefix;
  if (prefix.empty() || system == pythons.end() || prefix.parent_path().filename() == "envs" ||
      machine.settings.variables.get("CONDA_DEFAULT_ENV").value_or("base") != "base") {
    return std::nullopt;
  }
  Finding finding{
      Cause::environment_shadowing, "python", Severity::note,
      format("conda's Python {} hides the system's {}", pythons.front().version, system->version)};
  finding.observe(format("a build finds {}, which cannot see the modules installed for {}",
                         pythons.front().path, system->path));
  return finding;
}

Findings judge_unseen(const std::vector<UnseenLibrary>& unseen) {
  Findings findings;
  fs::path last_folder;
  for (const UnseenLibrary& library : unseen) {
    const fs::path folder = library.path.parent_path();
    if (std::exchange(last_folder, folder) == folder) {
      continue;
    }
    Strings sonames;
    for (const UnseenLibrary& other : unseen) {
      if (other.path.parent_path() == folder) {
        sonames.push_back(other.soname);
      }
    }
    Finding finding{Cause::missing_library, library.soname, Severity::warning,
                    format("the loader cannot find {} in {}", join_first(sonames, 3), folder)};
    if (library.is_folder_configured) {
      finding.observe("ldconfig has not been run since it was installed");
      finding.remedies.push_back({"refresh the loader's cache", "sudo ldconfig", true});
    } else {
      finding.observe("/etc/ld.so.conf does not list that folder");
      finding.remedies.push_back(
          {"add it there, and refresh the loader's cache",
           format("echo {} | sudo tee -a /etc/ld.so.conf.d/local.conf && sudo ldconfig",
                  shell_quote(folder.native())),
           true});
    }
    finding.remedies.push_back(put_last_on("without root, put the folder on the library path",
                                           "LD_LIBRARY_PATH", {folder}));
    findings.push_back(finding);
  }
  return findings;
}

}  // namespace

Findings judge_runtimes(const Machine& machine) {
  Findings findings = judge_unseen(machine.runtimes.unseen);
  for (const auto& finding :
       {judge_cxx_runtime(machine.runtimes, machine.settings), judge_conda_python(machine)}) {
    if (finding) {
      findings.push_back(*finding);
    }
  }
  return findings;
}

}  // namespace underpin
