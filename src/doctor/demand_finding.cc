#include "doctor/demand_finding.h"

#include "base/escape.h"
#include "doctor/remedies.h"
#include "knowledge/providers.h"

namespace underpin {
namespace {

using NeededKind = Prerequisite::Kind;

struct Component {
  std::string_view name;
  std::string_view title;
  Cause if_missing;
  std::string_view subject;
  Cause if_unfit;
  std::string_view how;
};

constexpr auto component_kinds = std::to_array<Component>({
    {"cuda", "CUDA", Cause::missing_tool, "nvcc", Cause::cuda_version_mismatch,
     "install a matching toolkit, without its driver; other toolkits can stay"},
    {"cudnn", "cuDNN", Cause::missing_header, "cudnn.h", Cause::dependency_version_mismatch,
     "install a matching cuDNN for this CUDA, with its headers"},
    {"nccl", "NCCL", Cause::missing_header, "nccl.h", Cause::dependency_version_mismatch,
     "install a matching NCCL for this CUDA, with its header"},
    {"gpu", "a GPU", Cause::gpu_not_visible, "", Cause::gpu_arch_not_built,
     "run it on a machine with a matching GPU"},
    {"mpi", "MPI", Cause::missing_tool, "mpicc", Cause::dependency_version_mismatch,
     "install an MPI, or load its module"},
    {"python-headers", "Python's headers", Cause::missing_header, "Python.h",
     Cause::python_version_mismatch, "install the headers of the Python that you build for"},
});

const Component* component_of(const Prerequisite& need) {
  const auto found = std::ranges::find(component_kinds, need.name(), &Component::name);
  return need.kind == NeededKind::component ? &*found : nullptr;
}

Cause cause_of_absence(const Prerequisite& need) {
  switch (need.kind) {
    case NeededKind::program:
      return Cause::missing_tool;
    case NeededKind::header:
      return Cause::missing_header;
    case NeededKind::library:
      return Cause::missing_library;
    case NeededKind::link_library:
      return Cause::missing_link_library;
    case NeededKind::module:
      return Cause::python_module_missing;
    case NeededKind::component:
      break;
  }
  return component_of(need)->if_missing;
}

Cause cause_of_misfit(const Demand& demand) {
  const Prerequisite& need = demand.first();
  if (need.is(NeededKind::program, "python")) {
    return Cause::python_version_mismatch;
  }
  if (need.kind == NeededKind::program) {
    return demand.is_above(*demand.used) ? Cause::tool_too_old : Cause::tool_too_new;
  }
  if (need.kind == NeededKind::library) {
    return Cause::missing_library;
  }
  const Component* component = component_of(need);
  return component == nullptr ? Cause::dependency_version_mismatch : component->if_unfit;
}

std::string subject_of(const Demand& demand, Cause cause, const std::string& versions) {
  if (cause == Cause::python_version_mismatch || cause == Cause::cuda_version_mismatch) {
    return versions;
  }
  if (cause == Cause::gpu_arch_not_built) {
    return "sm_" + replace_all(demand.used->version, ".", "");
  }
  const Component* component = component_of(demand.first());
  return component == nullptr || demand.used ? demand.first().name()
                                             : std::string(component->subject);
}

/// Has a build take that one program, and nothing else of its folder.
Effects using_program(const std::string& name, Exposure::Base base, const fs::path& path) {
  if (name == "g++") {
    const fs::path c = path.parent_path() / replace_all(path.filename().native(), "g++", "gcc");
    return {{{"CC", Exposure::Mode::set, base, c}, {"CXX", Exposure::Mode::set, base, path}}};
  }
  return {{{"PATH", Exposure::Mode::prepend, base, path.parent_path(), {path.filename()}, {name}}}};
}

Remedy switch_to(const Provision& offer, const Prerequisite& need) {
  const fs::path path = offer.place;
  const fs::path folder = path.parent_path();
  const std::string name = path.filename();
  const std::string summary = format("use {}, in a new build folder", offer.text());
  if (need.name() == "g++") {
    return set_variables(summary,
                         {{"CC", folder / replace_all(name, "g++", "gcc")}, {"CXX", path}});
  }
  if (need.name() == "cuda") {
    return set_variables(summary, {{"CUDA_HOME", folder.parent_path()}, {"CUDACXX", path}});
  }
  const bool has_own_folder =
      folder != "/usr/bin" && folder != "/bin" && folder != "/usr/local/bin";
  if (need.name() != "python") {
    return {summary,
            has_own_folder && name == need.name() ? shell_prepend("PATH", folder.native()) : "",
            false, Adjust{using_program(need.name(), Exposure::Base::machine, path)}};
  }
  if (has_own_folder) {
    return put_first_on(summary, "PATH", folder);
  }
  return {summary, offer.version.starts_with('3')
                       ? shell_join({path, "-m", "venv", ".venv"}) + " && . .venv/bin/activate"
                       : ""};
}

/// A release that fits, from conda-forge. Not of Python, which would come without its modules.
std::optional<Remedy> other_release(const Demand& demand) {
  const std::string& name = demand.first().name();
  Need need{Need::Kind::program, name};
  need.conda_package = name == "g++" ? "gxx" : provider_of(need).conda;
  if (demand.first().kind != NeededKind::program || name == "python" ||
      need.conda_package.empty()) {
    return std::nullopt;
  }
  Strings constraints;
  for (const Prerequisite& one : demand.needs) {
    constraints.push_back(one.version.constraint());
  }
  std::erase(constraints, "");
  need.conda_versions = join(constraints, ",");
  return Remedy{
      format("install {} {} from conda-forge", name, demand.versions(&Prerequisite::version)), "",
      false, Adjust{using_program(name, Exposure::Base::packages, fs::path("bin") / name), need}};
}

/// Nothing for what a layer cannot supply.
std::optional<Need> file_to_unpack(const Prerequisite& need) {
  const std::map<NeededKind, Need::Kind> kinds = {
      {NeededKind::program, Need::Kind::program},
      {NeededKind::header, Need::Kind::header},
      {NeededKind::library, Need::Kind::library},
      {NeededKind::link_library, Need::Kind::link_library}};
  if (!kinds.contains(need.kind) || need.name() == "python") {
    return std::nullopt;
  }
  const Need file{.kind = kinds.at(need.kind), .name = need.name(), .mpi_abi = need.abi};
  return provider_of(file).is_advice_only() ? std::nullopt : std::optional(file);
}

std::string how_to_get(const Demand& demand, const std::string& versions) {
  const Prerequisite& need = demand.first();
  if (!need.how.empty()) {
    return need.how;
  }
  if (const Component* component = component_of(need)) {
    return std::string(component->how);
  }
  const bool is_in_conda = need.kind == NeededKind::program && contains(tool_families, need.name());
  return format("install {}{}{}", need.name(), versions.empty() ? "" : " " + versions,
                is_in_conda && !versions.empty() ? "; conda-forge has many releases" : "");
}

std::string demand_title(const Demand& demand) {
  const Prerequisite& need = demand.first();
  if (const Component* component = component_of(need)) {
    return std::string(component->title);
  }
  if (need.kind == NeededKind::module) {
    return "the Python module " + join(need.names, " or ");
  }
  if (need.kind == NeededKind::link_library) {
    return format("lib{}.so", need.name());
  }
  return need.abi.empty() ? need.name() : format("the {} of {}", need.name(), need.abi);
}

}  // namespace

Finding demand_finding(const Demand& demand, const std::string& project,
                       const std::optional<Remedy>& install) {
  const Prerequisite& need = demand.first();
  const bool is_only_untested = demand.used && demand.fits(*demand.used);
  const std::string versions =
      demand.versions(is_only_untested ? &Prerequisite::tested : &Prerequisite::version);
  const std::string wanted =
      demand_title(demand) +
      (versions.empty() ? "" : (need.name() == "gpu" ? " of capability " : " ") + versions);
  const std::string purpose = need.purpose.empty() ? "" : " " + need.purpose;

  Finding finding{demand.used ? cause_of_misfit(demand) : cause_of_absence(need)};
  finding.subject = subject_of(demand, finding.cause, versions);
  if (is_only_untested) {
    finding.severity = Severity::warning;
    finding.summary =
        format("{} is tested with {}, but this is {}", project, wanted, demand.used->text());
  } else if (demand.used) {
    finding.summary =
        format("{} needs {}{}, but this is {}", project, wanted, purpose,
               need.abi.empty() ? demand.used->text()
                                : format("{} ({})", demand.used->abi, demand.used->place));
  } else {
    finding.summary = format("{} needs {}{}, which is not {}", project, wanted, purpose,
                             demand.best ? "on PATH" : "here");
  }
  if (demand.best && !demand.best->is_default &&
      (!is_only_untested || demand.is_tested(*demand.best))) {
    finding.remedies.push_back(switch_to(*demand.best, need));
  } else if (const auto release =
                 demand.used && !is_only_untested ? other_release(demand) : std::nullopt) {
    finding.remedies.push_back(*release);
  } else {
    finding.remedies.push_back(install.value_or(Remedy{how_to_get(demand, versions)}));
    if (const auto file = demand.used ? std::nullopt : file_to_unpack(need)) {
      finding.remedies.back().action = UnpackPackage{*file};
    }
  }
  return finding;
}

}  // namespace underpin
