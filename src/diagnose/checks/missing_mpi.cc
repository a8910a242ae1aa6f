#include "diagnose/checks/missing_mpi.h"

#include "base/pattern.h"
#include "diagnose/checks/build_folder.h"
#include "diagnose/checks/installed_tools.h"
#include "machine/conda.h"
#include "machine/package_manager.h"
#include "machine/places.h"
#include "system/trial.h"

namespace underpin {
namespace {

Strings mpi_wrappers() { return {"mpicc", "mpicxx", "mpic++", "mpifort", "mpif90", "mpif77"}; }

/// Wrappers and launchers go together, and the rest of their folder stays out of sight.
Effects effects_of_using_mpi(Exposure::Base base, const fs::path& folder, bool is_condas,
                             const Failure& failure) {
  Strings programs = mpi_wrappers();
  programs.insert(programs.end(), {"mpiexec", "mpirun", "hydra_pmi_proxy"});
  if (base == Exposure::Base::machine) {
    std::erase_if(programs, [&](const std::string& name) { return !is_program(folder / name); });
  }
  Effects effects{{{"PATH", Exposure::Mode::prepend, base, folder, programs}}};
  // conda's wrappers would call conda's compilers.
  for (const char* family : {"MPICH", "OMPI"}) {
    for (const auto& [language, compiler] :
         {std::pair("CC", "cc"), std::pair("CXX", "c++"), std::pair("FC", "gfortran")}) {
      if (is_condas) {
        effects.exposures.push_back(Exposure::setting(format("{}_{}", family, language), compiler));
      }
    }
  }
  refresh_cache(effects, {"MPI_*", "MPIEXEC*"}, failure);
  return effects;
}

void expose_mpi_files(Effects& effects, Exposure::Base base, const fs::path& include_folder,
                      const Strings& headers, const fs::path& library_folder,
                      const Strings& libraries) {
  for (const char* variable : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    effects.exposures.push_back({variable, Exposure::Mode::append, base, include_folder, headers});
  }
  for (const char* variable : {"LIBRARY_PATH", "LD_LIBRARY_PATH"}) {
    effects.exposures.push_back(
        {variable, Exposure::Mode::append, base, library_folder, libraries});
  }
}

/// For a build that calls the plain compiler. False if the wrapper does not tell its folders.
bool expose_as_wrapper_does(Effects& effects, const fs::path& wrapper,
                            const Environment& environment) {
  static const Pattern folder_option(R"((?:^|\s)-[IL](/\S+))");
  const Strings named =
      folder_option.find_all(run_trial({{wrapper, "-show"}, environment}, time_to_answer).output);
  const Paths folders(named.begin(), named.end());
  const std::vector<Copy> headers = find_copies({Need::Kind::header, "mpi.h"}, folders);
  const std::vector<Copy> libraries = find_copies({Need::Kind::link_library, "mpi"}, folders);
  if (headers.empty() || libraries.empty()) {
    return false;
  }
  const auto entries = [](const fs::path& folder, const Strings& patterns) {
    Strings names = list_folder(folder);
    std::erase_if(names, [&](const std::string& name) { return !matches_any(patterns, name); });
    return names;
  };
  expose_mpi_files(effects, Exposure::Base::machine, headers.front().folder,
                   entries(headers.front().folder, {"mpi*", "openmpi"}), libraries.front().folder,
                   entries(libraries.front().folder, {"libmpi*.so*"}));
  return true;
}

}  // namespace

bool is_mpi_wrapper(const std::string& program) { return contains(mpi_wrappers(), program); }

void offer_mpi_for_building(Finding& finding, const Failure& failure) {
  const Environment& environment = failure.environment;
  const bool lacks_header = finding.cause == Cause::missing_header;
  Paths folders;
  if (const auto wrapper = environment.find_program("mpicc")) {
    if (!lacks_header) {
      return;
    }
    folders = {wrapper->parent_path()};
  } else {
    for (const Copy& copy : failure.supplier().copies().find({Need::Kind::program, "mpicc"})) {
      append_once(folders, real_path(copy.folder));
    }
  }
  if (folders.size() == 1) {
    const fs::path& folder = folders.front();
    Effects effects = effects_of_using_mpi(Exposure::Base::machine, folder,
                                           is_conda_prefix(folder.parent_path()), failure);
    if (!lacks_header || expose_as_wrapper_does(effects, folder / "mpicc", environment)) {
      finding.remedies.insert(
          finding.remedies.begin(),
          {format("build and run with the MPI of {}", folder / "mpicc"),
           lacks_header ? failure.fix_command() : shell_prepend("PATH", folder.native()), false,
           Adjust{effects}});
    }
  } else if (folders.empty() && !environment.find_program("mpiexec") &&
             !environment.find_program("srun")) {
    finding.observe("no MPI is on this machine");
    finding.remedies.insert(
        finding.remedies.begin(),
        failure.supplier().package_remedy({.need = {Need::Kind::program, "mpicc"},
                                           .companions = {{Need::Kind::header, "mpi.h"}}}));
    if (!find_conda_tool(environment)) {
      return;
    }
    Effects effects = effects_of_using_mpi(Exposure::Base::packages, "bin", true, failure);
    if (lacks_header) {
      expose_mpi_files(effects, Exposure::Base::packages, "include",
                       {"mpi.h", "mpio.h", "mpi_proto.h", "mpicxx.h"}, "lib",
                       {"libmpi.so", "libmpi.so.12"});
    }
    finding.remedies.insert(
        finding.remedies.begin(),
        {"no MPI is here, so build and run with MPICH from conda-forge", failure.fix_command(),
         false, Adjust{effects, conda_program("mpicc", "mpich", "")}});
  }
}

}  // namespace underpin
