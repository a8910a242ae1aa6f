#include "snapshot/facts.h"

#include <bit>
#include <map>

#include "snapshot/masker.h"

namespace underpin {
namespace {

/// An empty value stands for something that is absent, which is no fact.
void add_fact(Facts& facts, Topic topic, std::string name, std::string value,
              std::string detail = {}) {
  if (!value.empty()) {
    facts.push_back({topic, std::move(name), std::move(value), std::move(detail)});
  }
}

std::string at_place(const fs::path& path) { return path.empty() ? "" : "at " + path.native(); }

std::string version_or_unknown(const std::string& version) {
  return version.empty() ? "of an unknown version" : version;
}

/// The kernel keeps a little memory, and not the same on every boot. Rounding up by at most a
/// sixteenth hides that, and still shows a module that has failed.
std::string installed_memory(std::uint64_t bytes) {
  const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(bytes) / 16, 1);
  return "about " + human_size((bytes + step - 1) / step * step);
}

void add_system_facts(Facts& facts, const Snapshot& snapshot) {
  const Host& host = snapshot.machine.host;
  add_fact(facts, Topic::architecture, "", host.architecture);
  add_fact(facts, Topic::distribution, "",
           std::string(trim(host.distribution + " " + host.release)));
  add_fact(facts, Topic::glibc, "glibc", host.glibc);
  add_fact(facts, Topic::kernel, "Linux", host.kernel);
  if (host.architecture == "x86-64") {
    add_fact(facts, Topic::cpu_level, "", format("x86-64-v{}", snapshot.cpu_level));
  }
  const Capacity& capacity = snapshot.machine.capacity;
  const auto bytes = [](const Limit& limit) { return limit.soft ? human_size(*limit.soft) : ""; };
  const auto& files = capacity.open_files.soft;
  add_fact(facts, Topic::limit, "open files", files ? std::to_string(*files) : "");
  add_fact(facts, Topic::limit, "locked memory", bytes(snapshot.locked_memory));
  add_fact(facts, Topic::limit, "address space", bytes(capacity.address_space));
  add_fact(facts, Topic::size, "usable CPUs", std::to_string(capacity.usable_cpus()));
  add_fact(facts, Topic::size, "of usable memory", installed_memory(capacity.usable_memory()));
  if (capacity.shared_memory) {
    add_fact(facts, Topic::size, "of /dev/shm",
             installed_memory(capacity.shared_memory->total_bytes));
  }
}

void add_tool_facts(Facts& facts, const Machine& machine) {
  for (const Tool& tool : machine.tools) {
    if (tool.is_default && tool.family != "nvcc") {
      add_fact(facts, Topic::tool, tool.family, version_or_unknown(tool.version),
               at_place(tool.path));
    }
  }
  for (const auto& [name, runtime] :
       {std::pair("libstdc++", &machine.runtimes.loaded_cxx),
        std::pair("conda's libstdc++", &machine.runtimes.conda_cxx)}) {
    if (*runtime) {
      add_fact(facts, Topic::cxx_runtime, name, (*runtime)->newest_version,
               at_place((*runtime)->path));
    }
  }
  if (const auto launcher = machine.mpi.default_launcher()) {
    add_fact(facts, Topic::mpi, "mpiexec", launcher->title(), at_place(launcher->path));
  }
  if (const auto& mpicc = machine.mpi.mpicc) {
    const MpiLibraryFile library = mpicc->loaded.value_or(mpicc->linked.value_or(MpiLibraryFile()));
    add_fact(facts, Topic::mpi, "mpicc", library.abi.empty() ? "an unknown MPI" : library.abi,
             library.path.empty() ? at_place(mpicc->path) : format("with {}", library.path));
  }
}

void add_gpu_facts(Facts& facts, const Machine& machine) {
  const DriverState& driver = machine.gpu.driver;
  add_fact(facts, Topic::driver, "NVIDIA module", driver.module_version);
  if (driver.library) {
    add_fact(facts, Topic::driver, "libcuda",
             driver.is_stub ? "as a stub" : version_or_unknown(driver.library_version),
             at_place(*driver.library));
  }
  std::map<std::string, std::size_t> counts;
  for (const GpuDevice& device : machine.gpu.devices()) {
    ++counts[format("{} ({})", device.model, device.capability().name())];
  }
  for (const AmdGpu& gpu : machine.gpu.amd.gpus) {
    ++counts[gpu.description()];
  }
  Strings kinds;
  for (const auto& [kind, count] : counts) {
    kinds.push_back(format("{} x {}", count, kind));
  }
  add_fact(facts, Topic::gpus, "", join(kinds, " and "));
  if (!machine.cuda.toolkits.empty()) {
    const Toolkit& toolkit = machine.cuda.toolkits.front();
    add_fact(facts, Topic::cuda, "CUDA", version_or_unknown(toolkit.version),
             at_place(toolkit.prefix) + (toolkit.is_on_path ? "" : ", not on PATH"));
  }
  for (const auto& [name, found] :
       {std::pair("cuDNN", &machine.cuda.cudnn), std::pair("NCCL", &machine.cuda.nccl)}) {
    if (!found->library.empty()) {
      add_fact(facts, Topic::cuda, name, version_or_unknown(found->library_version),
               at_place(found->library));
    }
    add_fact(facts, Topic::cuda, format("{} headers", name), found->header_version,
             at_place(found->header));
  }
}

void add_supply_facts(Facts& facts, const Snapshot& snapshot) {
  const auto add_all = [&](Topic topic, const InstalledItems& installed) {
    for (const InstalledItem& one : installed) {
      const bool is_part = one.kind == Prerequisite::Kind::component;
      facts.push_back(
          {topic, is_part ? one.name : format("{} {}", prerequisite_kinds.of(one.kind), one.name),
           one.version.empty() ? one.abi : one.version, "", at_place(one.place)});
    }
  };
  add_all(Topic::supply, snapshot.supplies.installed);
  const fs::path python = default_tool(snapshot.machine.tools, "python").value_or(Tool()).path;
  for (const PythonSurvey& survey : snapshot.supplies.pythons) {
    if (survey.python == python) {
      add_all(Topic::module, survey.search.installed);
    }
  }
}

void add_variable_facts(Facts& facts, const Environment& variables) {
  for (const auto& [name, value] : variables.variables()) {
    if ((name.ends_with("PATH") && name != "CUDA_PATH") || name == "LOADEDMODULES") {
      Strings entries;
      for (const fs::path& entry : variables.path_list(name)) {
        append_once(entries, entry.native());
        facts.push_back({Topic::search_entry, format("{} in {}", entry, name), ""});
      }
      add_fact(facts, Topic::search_order, name, join(entries, ":"));
    } else {
      facts.push_back({Topic::variable, name, value});
    }
  }
}

std::string build_text(const std::string& id) {
  constexpr std::size_t shown_digits = 12;
  return id.empty() ? "no build ID" : "build ID " + id.substr(0, shown_digits);
}

}  // namespace

void sort_facts(Facts& facts) {
  std::ranges::stable_sort(facts, {}, &Fact::key);
  facts.erase(std::ranges::unique(facts, {}, &Fact::key).begin(), facts.end());
}

void add_target_facts(Facts& facts, const std::vector<LoadedTarget>& targets) {
  // Targets may load different copies under one name.
  std::map<std::string, std::map<std::string, std::string>> copies;
  for (const LoadedTarget& target : targets) {
    facts.push_back({Topic::target, target.name, target.loads ? "can load" : "cannot load",
                     target.build_id.empty() ? "" : build_text(target.build_id)});
    for (const LoadedLibrary& library : target.libraries) {
      copies[library.name][library.folder] =
          library.folder.empty() ? ""
                                 : format("{}, {}", library.file, build_text(library.build_id));
    }
  }
  for (const auto& [name, by_folder] : copies) {
    Strings folders;
    Strings builds;
    for (const auto& [folder, build] : by_folder) {
      folders.push_back(folder);
      builds.push_back(build);
    }
    const bool is_missing = by_folder.contains("");
    facts.push_back({Topic::library, name, is_missing ? "" : join(folders, " and "),
                     is_missing ? "" : join(builds, " and ")});
  }
}

void add_finding_facts(Facts& facts, const Findings& findings) {
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::note) {
      facts.push_back(
          {finding.severity == Severity::error ? Topic::error : Topic::warning,
           std::string(trim(format("[{}] {}", cause_codes.of(finding.cause), finding.subject))), "",
           "", finding.summary});
    }
  }
}

void forget_node_name(Facts& facts, const std::string& node) {
  const std::string name = node.substr(0, node.find('.'));
  if (name.empty() || Masker::is_common_name(name)) {
    return;
  }
  const std::string component = format("/{}/", name);
  for (Fact& fact : facts) {
    for (std::string* text : {&fact.name, &fact.value, &fact.detail}) {
      if (contains_text(*text, component)) {
        *text = replace_all(*text, component, "/NODE/");
      }
    }
  }
}

Facts facts_of(const Snapshot& snapshot) {
  Facts facts;
  add_system_facts(facts, snapshot);
  add_tool_facts(facts, snapshot.machine);
  add_gpu_facts(facts, snapshot.machine);
  add_supply_facts(facts, snapshot);
  add_variable_facts(facts, snapshot.machine.settings.variables);
  add_target_facts(facts, snapshot.targets);
  add_finding_facts(facts, snapshot.findings());
  forget_node_name(facts, snapshot.node);
  sort_facts(facts);
  return facts;
}

}  // namespace underpin
