#include "diagnose/checks/missing_tool.h"

#include "base/platform.h"
#include "diagnose/checks/autotools.h"
#include "diagnose/checks/installed_tools.h"
#include "diagnose/checks/missing_mpi.h"
#include "diagnose/checks/mpi_launcher.h"
#include "diagnose/checks/toolkit_choice.h"
#include "knowledge/providers.h"
#include "machine/conda.h"
#include "machine/prober.h"

namespace underpin {
namespace {

/// Programs on PATH whose name is one slip away, or the same with a version.
Strings similar_programs(const std::string& name, const Environment& environment) {
  constexpr std::size_t shortest_telling_name = 4;
  Strings similar;
  for (const fs::path& folder : environment.path_list("PATH")) {
    for (const std::string& other : list_folder(folder)) {
      const bool is_versioned =
          other.starts_with(name) && other.size() > name.size() &&
          other.find_first_not_of("-.0123456789", name.size()) == std::string::npos;
      const bool is_near = name.size() >= shortest_telling_name && edit_distance(name, other) == 1;
      if ((is_versioned || is_near) && is_program(folder / other)) {
        append_once(similar, other);
      }
    }
  }
  return similar;
}

/// Another compiler is no sound repair for a cross build, but conda's are for this machine.
void name_compiler_variables(Finding& finding, const Failure& failure) {
  for (const char* variable : {"CC", "CXX", "FC", "CUDACXX", "CUDAHOSTCXX"}) {
    const std::string value = failure.environment.get(variable).value_or("");
    if (!contains(words(value), finding.subject)) {
      continue;
    }
    finding.observe(format("it is set in {}", variable));
    Remedy usual{"or use the default compiler", format("unset {}", variable)};
    if (finding.subject.starts_with(format("{}-conda", host_processor))) {
      usual = {"use the default compiler in place of conda's, which is not installed",
               usual.command, false, Adjust{{{Exposure::unsetting(variable)}}}};
      finding.remedies.clear();
    }
    finding.remedies.push_back(usual);
  }
}

}  // namespace

void check_missing_tool(Finding& finding, const Clue& clue, const Failure& failure) {
  if (finding.subject.empty()) {
    return;
  }
  if (blame_cuda_home(finding, clue, failure)) {
    list_tools(finding, "nvcc", failure);
    finding.remedies.push_back(
        {"set CUDA_HOME to the folder above the bin/nvcc of the CUDA that the project needs"});
    return;
  }
  if (contains(finding.subject, '/')) {
    finding.summary = format("there is no program {}", finding.subject);
    if (blame_moved_environment(finding, finding.subject, failure)) {
      return;
    }
    const fs::path name = fs::path(finding.subject).filename();
    if (const auto other = failure.environment.find_program(name.native())) {
      finding.observe(format("{} is on PATH", *other));
    }
    finding.remedies.push_back(
        {"it is run by its path: install it there, or correct the variable or cache that has this "
         "path"});
    return;
  }
  const std::optional<Need> of_module = contains_text(clue.line.text, "Could NOT find")
                                            ? sought_by_find_module(finding.subject)
                                            : std::nullopt;
  const Need need = of_module.value_or(Need{Need::Kind::program, finding.subject});
  const Strings similar = similar_programs(need.name, failure.environment);
  if (!similar.empty()) {
    finding.observe(format("similar names on PATH: {}", join_first(similar, 4)));
  }
  failure.supplier().offer_unless_present(
      finding, need,
      "check whether the command changes PATH, or runs in a container or on another machine, and "
      "whether the program's own interpreter exists");
  add_other_autotools(finding, failure);
  name_compiler_variables(finding, failure);
  if (is_mpi_wrapper(need.name)) {
    offer_mpi_for_building(finding, failure);
  } else if (need.name == "mpiexec" || need.name == "mpirun") {
    offer_matching_launcher(finding, failure);
  }
}

bool blame_moved_environment(Finding& finding, const fs::path& absent, const Failure& failure) {
  const auto program = failure.command.empty()
                           ? std::nullopt
                           : failure.environment.find_program(failure.command.front());
  const fs::path prefix = program ? real_path(*program).parent_path().parent_path() : "";
  const fs::path before = absent.parent_path().parent_path();
  if (!program || !(is_conda_prefix(prefix) || is_file(prefix / "pyvenv.cfg")) ||
      absent.parent_path().filename() != "bin" ||
      !absent.filename().native().starts_with("python") ||
      !is_program(prefix / "bin" / absent.filename()) ||
      !contains_text(read_settings_file(*program), absent.native())) {
    return false;
  }
  finding.summary = format(
      "the environment {} was created at {}, and its scripts still use that path", prefix, before);
  finding.remedies = {
      {format("move it back, or create it again in its new place; until then, run its scripts as "
              "arguments of {}",
              prefix / "bin" / absent.filename())}};
  return true;
}

}  // namespace underpin
