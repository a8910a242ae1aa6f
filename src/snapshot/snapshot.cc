#include "snapshot/snapshot.h"

#include <set>

#include "base/pattern.h"
#include "doctor/demand.h"
#include "doctor/doctor.h"
#include "elf/build_id.h"
#include "system/cpu.h"
#include "system/identity.h"

namespace underpin {
namespace {

/// Beyond those that `doctor` reads. Nothing outside these two lists enters a snapshot.
bool bears_on_native_code(const std::string& variable) {
  static const Pattern allowed(
      "^(?:(?:C|CXX|CPP|F|LD|CUDA)FLAGS|FC|CUDAARCHS|TORCH_CUDA_ARCH_LIST|GLIBC_TUNABLES|LD_AUDIT|"
      "LD_BIND_NOW|PYTHONHOME|PYTHONNOUSERSITE|LOADEDMODULES|OPAL_PREFIX|MPI_HOME|CUDA_DEVICE_"
      "ORDER|"
      "PIP_(?:EXTRA_)?INDEX_URL|(?:OMP|MKL|OPENBLAS)_NUM_THREADS|(?:NCCL|UCX|FI)_[A-Z0-9_]+|"
      "OMPI_MCA_(?:pml|btl|mtl|osc|coll)\\w*|I_MPI_(?:ROOT|FABRICS|PMI_LIBRARY))$");
  return allowed.found_in(variable);
}

std::string build_id_of(const fs::path& path) {
  return is_file(path) ? build_id(ElfFile(path).image()) : "";
}

void add_libraries(LoadedTarget& target, const TargetVerdict& verdict,
                   std::set<std::pair<std::string, std::string>>& listed) {
  for (const ListedLibrary& library : verdict.libraries) {
    if (listed.emplace(library.name, library.path.value_or("")).second) {
      target.libraries.push_back(LoadedLibrary::at(library.name, library.path.value_or("")));
    }
  }
  for (const TargetVerdict& file : verdict.files) {
    add_libraries(target, file, listed);
  }
}

LoadedTarget loaded_target(const TargetVerdict& verdict) {
  LoadedTarget target{verdict.module.empty() ? verdict.path : verdict.module, verdict.loads,
                      build_id_of(verdict.path)};
  std::set<std::pair<std::string, std::string>> listed;
  add_libraries(target, verdict, listed);
  return target;
}

/// Nothing for what a Machine tells by itself.
Strings search_keys(const Prerequisite& need) {
  Strings keys;
  for (const std::string& name : need.names) {
    if (need.kind != Prerequisite::Kind::component && !contains(tool_families, name)) {
      keys.push_back(search_key(need.kind, name));
    }
  }
  return keys;
}

Supplies survey_supplies(const std::vector<Profile>& profiles, const Machine& machine,
                         const Prober& prober) {
  Strings sought;
  std::vector<Prerequisite> modules;
  std::vector<Prerequisite> others;
  Paths pythons;
  for (const Profile& profile : profiles) {
    append_once(pythons, python_for(profile, machine));
    for (Prerequisite need : profile.needs) {
      const Strings keys = search_keys(need);
      std::erase_if(need.names, [&](const std::string& name) {
        return contains(sought, search_key(need.kind, name));
      });
      std::ranges::for_each(keys, [&](const std::string& key) { append_once(sought, key); });
      (need.kind == Prerequisite::Kind::module ? modules : others).push_back(need);
    }
  }
  Supplies supplies{join(sought, " "), look_for(others, machine, "", prober).installed};
  std::erase(pythons, "");
  for (const fs::path& python : pythons) {
    supplies.pythons.push_back({python, look_for(modules, machine, python, prober)});
  }
  return supplies;
}

NeedSearch recall_search(const Profile& profile, const Snapshot& snapshot) {
  const Supplies& supplies = snapshot.supplies;
  Strings unsought;
  for (const Prerequisite& need : profile.needs) {
    for (const std::string& key : search_keys(need)) {
      if (!supplies.has_sought(key)) {
        unsought.push_back(replace_all(key, ":", " "));
      }
    }
  }
  const fs::path python = python_for(profile, snapshot.machine);
  const auto survey = std::ranges::find(supplies.pythons, python, &PythonSurvey::python);
  if (!python.empty() && survey == supplies.pythons.end()) {
    unsought.push_back(format("the modules of {}", python));
  }
  if (!unsought.empty()) {
    throw Error(
        format("the snapshot did not look for {}, which {} needs; take it again with "
               "`underpin snapshot --for PROJECT`",
               join_first(unsought, 3), profile.title));
  }
  NeedSearch search = python.empty() ? NeedSearch() : survey->search;
  std::ranges::copy(supplies.installed, std::back_inserter(search.installed));
  return search;
}

}  // namespace

std::string search_key(Prerequisite::Kind kind, const std::string& name) {
  return format("{}:{}", prerequisite_kinds.of(kind), name);
}

LoadedLibrary LoadedLibrary::at(std::string name, const fs::path& path) {
  if (path.empty()) {
    return {std::move(name)};
  }
  const std::string folder = path.lexically_normal().parent_path();
  return {std::move(name), folder.empty() ? "." : folder, real_path(path).filename(),
          build_id_of(path)};
}

Findings Snapshot::findings() const {
  Findings all = load_findings;
  add_findings(all, machine_findings);
  sort_by_severity(all);
  return all;
}

Snapshot take_snapshot(const SnapshotQuestion& question,
                       const std::optional<ProjectTarget>& project, const Prober& prober) {
  const Environment& environment = prober.environment();
  Snapshot snapshot{.made_by = UNDERPIN_VERSION,
                    .taken = time_stamp(),
                    .node = host_name(),
                    .cpu_level = Cpu::of_this_machine().x86_64_level,
                    .locked_memory = locked_memory_limit(),
                    .question = question};
  snapshot.question.project = project ? project->profile.label() : "";
  if (!question.targets.empty() || !question.imports.empty()) {
    const WhyAnswer answer =
        ask_why({question.targets, question.imports, question.python}, environment);
    std::ranges::transform(answer.targets, std::back_inserter(snapshot.targets), loaded_target);
    snapshot.refusals = answer.refusals;
    snapshot.load_findings = answer.findings;
  }

  const Checkup checkup = check_up({project}, prober);
  snapshot.machine = checkup.machine;
  snapshot.machine_findings = checkup.findings;
  for (const auto& [name, value] : environment.variables()) {
    if (bears_on_native_code(name)) {
      snapshot.machine.settings.variables.set(name, value);
    }
  }

  std::vector<Profile> profiles = known_profiles(environment);
  if (project) {
    profiles.insert(profiles.begin(), project->profile);
  }
  snapshot.supplies = survey_supplies(profiles, snapshot.machine, prober);
  return snapshot;
}

Checkup check_up_snapshot(const std::optional<ProjectTarget>& project, const Snapshot& snapshot) {
  Checkup checkup{snapshot.machine};
  if (project) {
    checkup.project =
        judge_project(*project, snapshot.machine, {recall_search(project->profile, snapshot)});
  }
  checkup.findings = checkup.project ? checkup.project->findings : judge_machine(snapshot.machine);
  std::ranges::copy(snapshot.load_findings, std::back_inserter(checkup.findings));
  sort_by_severity(checkup.findings);
  return checkup;
}

}  // namespace underpin
