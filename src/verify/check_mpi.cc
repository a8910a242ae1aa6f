#include "doctor/doctor.h"
#include "verify/ring.h"
#include "verify/verifier.h"

namespace underpin {

Check Verifier::check_mpi() {
  const MpiStack mpi = observe_mpi_stack(loader_, prober_);
  const std::optional<MpiLauncher> launcher = mpi.default_launcher();
  if (!mpi.mpicc || !launcher) {
    const std::string tool = mpi.mpicc ? "mpiexec" : "mpicc";
    return Check::skipped("mpi",
                          {Cause::missing_tool, tool, Severity::error, tool + " is not on PATH"});
  }
  const RingBuild ring(*mpi.mpicc, prober_);
  Findings faults = judge_mpi(mpi, settings_);
  // Ranks under another family's launcher often wait for ever, and the cause is known by then.
  const auto patience =
      has_error(faults) ? std::min(prober_.limit(), std::chrono::seconds(15)) : prober_.limit();
  Strings command = ring.command;
  Trial trial = ring.trial;
  if (trial.succeeded()) {
    command = {launcher->path, "-n", std::to_string(options_.ranks), ring.program()};
    trial = Prober(ring.prober.environment(), patience).run(command, ring.folder.path());
  }
  const Strings lines = rank_lines(trial.output);
  if (trial.succeeded() && lines == right_rank_lines(options_.ranks)) {
    Check check = Check::passed("mpi", format("{} ranks of {} passed the ring and all-reduce test",
                                              options_.ranks, launcher->title()));
    for (Finding& fault : faults) {
      fault.severity = Severity::warning;
    }
    check.findings = faults;
    return check;
  }
  Finding seen = trial.succeeded() ? wrong_world_finding(lines, launcher->path, options_.ranks)
                                   : diagnose_trial(command, trial);
  sort_by_severity(faults);
  if (command != ring.command && has_error(faults)) {
    faults.front().observe(trial.timed_out
                               ? format("in the test, it did not end within {} s", patience.count())
                               : "in the test, " + seen.summary);
    return Check::failed("mpi", faults.front());
  }
  Check check = Check::failed("mpi", seen);
  add_findings(check.findings, faults);
  return check;
}

}  // namespace underpin
