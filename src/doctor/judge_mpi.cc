#include "doctor/doctor.h"
#include "doctor/remedies.h"
#include "knowledge/mpi.h"

namespace underpin {
namespace {

/// The launcher beside the wrapper; failing that, one of the same family.
std::optional<MpiLauncher> launcher_for(const MpiWrapper& mpicc, const MpiStack& mpi) {
  std::optional<MpiLauncher> best;
  for (const MpiLauncher& launcher : mpi.launchers) {
    if (launcher.abi() == mpicc.linked->abi && (!best || launcher.home == mpicc.home)) {
      best = launcher;
    }
  }
  return best;
}

Remedy use_launcher(const std::optional<MpiLauncher>& launcher, const MpiWrapper& mpicc) {
  if (!launcher) {
    return {format("install the launcher of that {}, or load its module", mpicc.linked->abi)};
  }
  const fs::path folder = launcher->path.parent_path();
  if (launcher->path.has_extension() || folder == "/usr/bin") {
    const std::string name = launcher->path.filename();
    Exposure view{"PATH",       Exposure::Mode::prepend, Exposure::Base::machine, folder,
                  {name, name}, {"mpiexec", "mpirun"}};
    if (launcher->abi() == mpich_abi) {
      // Hydra looks for it beside the name by which it was started.
      view.only.emplace_back("hydra_pmi_proxy");
      view.as.push_back(view.only.back());
    }
    return {format("start the ranks with {}", launcher->path), "", false, Adjust{{{view}}}};
  }
  return put_first_on(format("use its own launcher, {}", launcher->path), "PATH", folder);
}

std::optional<Finding> judge_launcher(const MpiLauncher& launcher, const MpiStack& mpi) {
  const MpiWrapper& mpicc = *mpi.mpicc;
  const std::optional<MpiLauncher> own = launcher_for(mpicc, mpi);
  const bool is_other_family = launcher.abi() != mpicc.linked->abi;
  const bool is_other_release = own && own->home == mpicc.home && own->title() != launcher.title();
  if (launcher.abi().empty() || mpicc.linked->abi.empty() ||
      (!is_other_family && !is_other_release)) {
    return std::nullopt;
  }
  Finding finding{
      Cause::mpi_launcher_mismatch, launcher.path.filename(),
      is_other_family ? Severity::error : Severity::warning,
      format("{} belongs to {}, but mpicc belongs to {}", launcher.path.filename(),
             launcher.title(), own && own->home == mpicc.home ? own->title() : mpicc.linked->abi)};
  finding.observe(format("PATH gives {} and {}, which links {}", launcher.path, mpicc.path,
                         mpicc.linked->path));
  if (is_other_family) {
    finding.observe("such a launcher starts N jobs that are each rank 0 of 1, and exits 0");
  }
  finding.remedies.push_back(use_launcher(own, mpicc));
  return finding;
}

std::optional<Finding> judge_loaded_mpi(const MpiWrapper& mpicc, const Settings& settings) {
  const fs::path folder = mpicc.linked->path.parent_path();
  if (!mpicc.loaded) {
    return Finding{
        .cause = Cause::missing_library,
        .subject = mpicc.soname,
        .summary = format("programs built with mpicc do not load: {} is not on the search path",
                          mpicc.soname),
        .evidence = {{format("it is in {}, and mpicc sets no run path", folder)}},
        .remedies = {
            put_last_on("put that folder on the library path", "LD_LIBRARY_PATH", {folder})}};
  }
  if (mpicc.loaded->path == mpicc.linked->path) {
    return std::nullopt;
  }
  Finding finding{
      Cause::environment_shadowing, mpicc.soname,
      mpicc.loaded->abi == mpicc.linked->abi ? Severity::warning : Severity::error,
      format("programs built with mpicc load the {} of another installation", mpicc.soname)};
  finding.observe(format("it links {} ({})", mpicc.linked->path, mpicc.linked->abi));
  finding.observe(format("it loads {} ({})", mpicc.loaded->path, mpicc.loaded->abi));
  const fs::path other = mpicc.loaded->path.parent_path();
  finding.remedies.push_back(
      contains(settings.variables.path_list("LD_LIBRARY_PATH"), other)
          ? take_off("remove the other installation from the library path", "LD_LIBRARY_PATH",
                     other, settings.variables)
          : put_first_on("put mpicc's own library folder first", "LD_LIBRARY_PATH", folder));
  return finding;
}

Finding absent_compiler_finding(const MpiWrapper& mpicc) {
  const bool is_open_mpi = mpicc.linked && mpicc.linked->abi == open_mpi_abi;
  return {.cause = Cause::missing_tool,
          .subject = mpicc.compiler,
          .severity = Severity::warning,
          .summary = format("{} calls {}, which is not installed", mpicc.path, mpicc.compiler),
          .remedies = {set_variables("make it use the system's compiler",
                                     {{is_open_mpi ? "OMPI_CC" : "MPICH_CC", "cc"},
                                      {is_open_mpi ? "OMPI_CXX" : "MPICH_CXX", "c++"}})}};
}

}  // namespace

Findings judge_mpi(const MpiStack& mpi, const Settings& settings) {
  Findings findings;
  if (mpi.mpicc && mpi.mpicc->linked) {
    for (const MpiLauncher& launcher : mpi.launchers) {
      if (const auto finding = launcher.is_default ? judge_launcher(launcher, mpi) : std::nullopt) {
        findings.push_back(*finding);
      }
    }
    if (const auto finding = judge_loaded_mpi(*mpi.mpicc, settings)) {
      findings.push_back(*finding);
    }
  }
  if (mpi.mpicc && !mpi.mpicc->has_compiler) {
    findings.push_back(absent_compiler_finding(*mpi.mpicc));
  }
  return findings;
}

}  // namespace underpin
