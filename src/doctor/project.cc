#include "doctor/project.h"

#include "base/escape.h"
#include "doctor/demand_finding.h"
#include "doctor/doctor.h"
#include "doctor/remedies.h"
#include "doctor/trial_output.h"

namespace underpin {
namespace {

using ProjectKind = Prerequisite::Kind;
using NeedStatus = NeedVerdict::Status;

bool belongs_to_python(const Prerequisite& need) {
  return need.kind == ProjectKind::module || need.is(ProjectKind::component, "python-headers");
}

NeedStatus status_of(const Demand& demand, bool has_python) {
  if (belongs_to_python(demand.first()) && !has_python) {
    return NeedStatus::unchecked;
  }
  if (!demand.used) {
    return demand.first().is_optional ? NeedStatus::absent_optional : NeedStatus::missing;
  }
  if (!demand.fits(*demand.used)) {
    return NeedStatus::unfit;
  }
  return demand.is_tested(*demand.used) ? NeedStatus::met : NeedStatus::untested;
}

std::string system_package_for(const Prerequisite& need, const fs::path& python, const Host& host) {
  std::string own = host.package_manager == "apt-get" ? need.apt : need.dnf;
  if (!own.empty() || need.kind == ProjectKind::module) {
    return own;
  }
  if (need.name() == "python-headers") {
    // Only the distribution's default Python has its headers in that package.
    return python == "/usr/bin/python3" || python == "/bin/python3"
               ? known_package("python.h", host)
               : "";
  }
  return known_package(need.name(), host);
}

/// Gathers what is missing into one command.
class ShoppingList {
 public:
  ShoppingList(fs::path python, const Host& host) : python_(std::move(python)), host_(host) {}

  /// The command for this need alone; nothing if no package is known.
  std::optional<Remedy> add(const Prerequisite& need) {
    if (need.kind == ProjectKind::module) {
      const std::string name = need.pip.empty() ? need.name() : need.pip;
      append_once(modules_, name);
      return Remedy{"install it", pip_command({name})};
    }
    const std::string package = system_package_for(need, python_, host_);
    if (package.empty() || install_command({package}, host_).empty()) {
      return std::nullopt;
    }
    append_once(packages_, package);
    return Remedy{"install it", install_command({package}, host_), true};
  }

  std::string command() const {
    Strings commands = {install_command(packages_, host_),
                        modules_.empty() ? "" : pip_command(modules_)};
    std::erase(commands, "");
    return join(commands, " && ");
  }

 private:
  std::string pip_command(const Strings& names) const {
    return format("{} -m pip install {}", shell_quote(python_.native()), join(names, " "));
  }

  fs::path python_;
  const Host& host_;
  Strings packages_;
  Strings modules_;
};

Findings judge_room(const Profile& profile, const Capacity& capacity) {
  Findings findings;
  const Limit& limit = capacity.open_files;
  if (limit.soft.value_or(profile.open_files) < profile.open_files) {
    findings.push_back({.cause = Cause::open_files_limit,
                        .summary = format("the link of {} needs {} open files, but the limit is {}",
                                          profile.title, profile.open_files, *limit.soft),
                        .remedies = {raise_open_files(profile.open_files, limit.hard)}});
  }
  if (!capacity.disks.empty() && capacity.disks.front().use.free_bytes < profile.disk_bytes) {
    const Disk& disk = capacity.disks.front();
    findings.push_back({.cause = Cause::disk_full,
                        .subject = disk.folder,
                        .summary = format("{} needs {} of disk, but {} has {} free", profile.title,
                                          human_size(profile.disk_bytes), disk.folder,
                                          human_size(disk.use.free_bytes)),
                        .remedies = {{"free some space, or build on a larger disk"}}});
  }
  return findings;
}

Findings judge_submodules(const std::vector<AbsentSubmodule>& absent, const fs::path& checkout) {
  Findings findings;
  for (const bool has_folder : {true, false}) {
    Strings paths;
    for (const AbsentSubmodule& submodule : absent) {
      if (submodule.has_folder == has_folder) {
        paths.push_back(submodule.path);
      }
    }
    if (!paths.empty()) {
      findings.push_back(
          {.cause = Cause::missing_source,
           .subject = paths.front(),
           .severity = has_folder ? Severity::error : Severity::warning,
           .summary = format(
               "{} {} {}: {}", counted(paths.size(), "submodule"), paths.size() == 1 ? "is" : "are",
               has_folder ? "empty" : "listed in .gitmodules but missing", join_first(paths, 5)),
           .remedies = {{"fetch them; an archive of the repository does not include them, so clone "
                         "it instead",
                         shell_join({"git", "-C", checkout, "submodule", "update", "--init",
                                     "--recursive"})}}});
    }
  }
  return findings;
}

void record_choice(ProjectVerdict& verdict, const Demand& demand) {
  if (demand.best && demand.first().is(ProjectKind::program, "g++")) {
    verdict.compiler = demand.best->place;
  } else if (demand.best && demand.first().is(ProjectKind::component, "cuda")) {
    verdict.nvcc = demand.best->place;
  }
}

/// The driver's fault says more than that no GPU was found, and replaces the machine's warning.
void demand_gpu(Findings& of_project, Findings& of_machine, const Machine& machine) {
  Findings faults = judge_driver(machine.gpu, machine.host, machine.settings, true);
  for (const Finding& fault : faults) {
    std::erase_if(of_machine, [&](const Finding& known) { return known.summary == fault.summary; });
  }
  add_findings(of_project, std::move(faults));
}

}  // namespace

ProjectFacts observe_project(const ProjectTarget& target, const Machine& machine,
                             const Prober& prober) {
  ProjectFacts facts{
      look_for(target.profile.needs, machine, python_for(target.profile, machine), prober)};
  if (target.checkout) {
    facts.absent_submodules = find_absent_submodules(*target.checkout);
  }
  return facts;
}

ProjectVerdict judge_project(const ProjectTarget& target, const Machine& machine,
                             const ProjectFacts& facts) {
  const Profile& profile = target.profile;
  ProjectVerdict verdict{
      .python = python_for(profile, machine),
      .jobs = machine.capacity.safe_jobs(profile.bytes_per_job),
      .findings = judge_submodules(facts.absent_submodules, target.checkout.value_or("."))};
  verdict.build = replace_all(profile.build, "{jobs}", std::to_string(verdict.jobs));
  Findings of_machine = judge_machine(machine);
  if (const auto& failure = facts.search.python_failure) {
    verdict.findings.push_back(
        explain_trial(*failure, format("{} cannot run a small script", verdict.python)));
  }
  ShoppingList list(verdict.python, machine.host);
  for (const Demand& demand : weigh_demands(profile, machine, facts.search.installed)) {
    const Prerequisite& need = demand.first();
    const NeedStatus status =
        status_of(demand, !verdict.python.empty() && !facts.search.python_failure);
    verdict.needs.push_back({need.name(), demand.versions(&Prerequisite::version),
                             demand.used.value_or(Provision()).text(), status});
    record_choice(verdict, demand);
    if (status == NeedStatus::missing && need.is(ProjectKind::component, "gpu")) {
      demand_gpu(verdict.findings, of_machine, machine);
    } else if (status == NeedStatus::missing || status == NeedStatus::unfit ||
               status == NeedStatus::untested) {
      verdict.findings.push_back(demand_finding(
          demand, profile.title, !demand.used && !demand.best ? list.add(need) : std::nullopt));
    }
  }
  verdict.install = list.command();
  Findings lack_of_room = judge_room(profile, machine.capacity);
  std::erase_if(of_machine, [&](const Finding& known) {
    return known.subject.empty() &&
           std::ranges::count(lack_of_room, known.cause, &Finding::cause) > 0;
  });
  add_findings(verdict.findings, std::move(lack_of_room));
  add_findings(verdict.findings, std::move(of_machine));
  add_findings(verdict.findings, target.caveats);
  sort_by_severity(verdict.findings);
  return verdict;
}

}  // namespace underpin
