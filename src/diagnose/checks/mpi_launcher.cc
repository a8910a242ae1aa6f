#include "diagnose/checks/mpi_launcher.h"

#include "diagnose/checks/missing_library.h"
#include "knowledge/mpi.h"
#include "loader/loader.h"
#include "machine/mpi_abi.h"
#include "machine/places.h"

namespace underpin {
namespace {

constexpr std::size_t most_programs_loaded = 200;

/// The MPI library of a program.
struct LinkedMpi {
  fs::path program;
  fs::path library;
  std::string abi;
};

/// Empty for a launcher of neither family, such as a site's wrapper.
std::string abi_of_launcher(const fs::path& launcher) {
  const std::string name = real_path(launcher).filename();
  if (name.ends_with(".hydra")) {
    return "MPICH";
  }
  const Strings needed = ElfFile(launcher).needed();
  const bool needs_opal = std::ranges::any_of(
      needed, [](const std::string& soname) { return soname.starts_with("libopen-"); });
  return needs_opal || name == "orterun" || name == "prterun" ? "Open MPI" : "";
}

std::optional<LinkedMpi> mpi_of(const fs::path& program, Loader& loader) {
  if (ElfFile(program).defect() || ElfFile(program).architecture() != Architecture::native()) {
    return std::nullopt;
  }
  for (const Object& object : loader.load(program).objects) {
    const std::string abi =
        object.file && !mpi_meanings(object.name).empty() ? mpi_abi_of(*object.file) : "";
    if (!abi.empty()) {
      return LinkedMpi{program, real_path(object.path), abi};
    }
  }
  return std::nullopt;
}

/// Of the programs that the command names or else, since a script may start them, the project's.
std::optional<LinkedMpi> find_linked_mpi(const Failure& failure) {
  Paths programs;
  for (const std::string& word : failure.words()) {
    if (const auto program =
            is_file(word) ? std::optional<fs::path>(word) : failure.environment.find_program(word);
        program && !word.starts_with("mpi")) {
      programs.push_back(*program);
    }
  }
  const std::size_t named = programs.size();
  for (const fs::path& folder : project_folders()) {
    for (const std::string& name : list_folder(folder)) {
      if (programs.size() < most_programs_loaded && is_program(folder / name) &&
          !name.starts_with("mpi") && !name.starts_with("lib")) {
        programs.push_back(folder / name);
      }
    }
  }
  Loader loader(failure.environment);
  std::optional<LinkedMpi> found;
  for (std::size_t i = 0; i < programs.size() && (!found || i != named); ++i) {
    const std::optional<LinkedMpi> linked = mpi_of(programs[i], loader);
    if (linked && found && linked->abi != found->abi) {
      return std::nullopt;
    }
    found = found ? found : linked;
  }
  return found;
}

/// Debian keeps both families in /usr/bin, under longer names.
std::optional<fs::path> launcher_for(const LinkedMpi& linked) {
  fs::path prefix = linked.library.parent_path();
  for (int level = 0; level < 4; ++level) {
    prefix = prefix.parent_path();
    for (const char* name : {"mpiexec", "mpiexec.mpich", "mpiexec.openmpi"}) {
      if (fs::path launcher = prefix / "bin" / name;
          is_program(launcher) && abi_of_launcher(launcher) == linked.abi) {
        return launcher;
      }
    }
  }
  return std::nullopt;
}

std::optional<fs::path> launcher_in_use(const Failure& failure) {
  for (const std::string& word : failure.words()) {
    if (const std::string name = fs::path(word).filename(); name == "mpiexec" || name == "mpirun") {
      return failure.environment.find_program(word);
    }
  }
  return std::nullopt;
}

void offer_launcher_of(Finding& finding, const LinkedMpi& linked, const Failure& failure) {
  if (const auto right = launcher_for(linked)) {
    const std::string name = right->filename();
    Exposure first{
        "PATH",       Exposure::Mode::prepend, Exposure::Base::machine, right->parent_path(),
        {name, name}, {"mpiexec", "mpirun"}};
    if (is_program(right->parent_path() / "hydra_pmi_proxy")) {
      first.only.emplace_back("hydra_pmi_proxy");
      first.as.emplace_back("hydra_pmi_proxy");
    }
    finding.remedies.insert(
        finding.remedies.begin(),
        {format("start it with {}", *right), failure.fix_command(), false, Adjust{{{first}}}});
  }
}

bool describe_mismatch(Finding& finding, const fs::path& launcher, const Failure& failure) {
  const std::string abi = abi_of_launcher(launcher);
  const std::optional<LinkedMpi> linked = abi.empty() ? std::nullopt : find_linked_mpi(failure);
  if (!linked || linked->abi == abi) {
    return false;
  }
  finding.summary =
      format("{} belongs to {}, but the program is linked with {}", launcher, abi, linked->abi);
  finding.observe(format("{} loads {}", short_path(linked->program), linked->library));
  offer_launcher_of(finding, *linked, failure);
  return true;
}

}  // namespace

void check_mpi_launcher(Finding& finding, const Clue& /*clue*/, const Failure& failure) {
  const std::optional<fs::path> named = launcher_in_use(failure);
  if (const auto launcher = named ? named : failure.environment.find_program("mpiexec");
      launcher && !contains(failure.words(), "srun")) {
    describe_mismatch(finding, *launcher, failure);
  }
}

void offer_matching_launcher(Finding& finding, const Failure& failure) {
  if (const std::optional<LinkedMpi> linked = find_linked_mpi(failure)) {
    finding.observe(format("{} loads {}", short_path(linked->program), linked->library));
    offer_launcher_of(finding, *linked, failure);
    return;
  }
  // The repair of a program that lacks its libmpi brings the launcher along.
  for (const std::string& word : failure.words()) {
    for (const std::string& soname : is_program(word) ? ElfFile(word).needed() : Strings()) {
      if (!mpi_meanings(soname).empty() &&
          !Loader(failure.environment).resolve(soname, Architecture::native())) {
        finding.observe(format("{} lacks its {} too", word, soname));
        finding.remedies.clear();
        check_missing_library(
            finding,
            {.cause = Cause::missing_library, .subject = soname, .details = {{"actor", word}}},
            failure);
        return;
      }
    }
  }
}

std::optional<Finding> find_foreign_launcher(const Failure& failure) {
  const std::string echoed = failure.fact("launcher");
  const std::optional<fs::path> launcher =
      echoed.empty() ? launcher_in_use(failure) : failure.environment.find_program(echoed);
  Finding finding{Cause::mpi_launcher_mismatch};
  return launcher && describe_mismatch(finding, *launcher, failure) ? std::optional(finding)
                                                                    : std::nullopt;
}

}  // namespace underpin
