#include "cluster/mpi_job.h"

#include "base/escape.h"
#include "cluster/node_set.h"
#include "cluster/round.h"
#include "doctor/trial_output.h"
#include "system/identity.h"
#include "verify/ring.h"

namespace underpin {
namespace {

constexpr const char* job_check = "mpi-job";

/// For a launch whose ranks did not all print the right line.
Finding job_failure(const Launch& launch, const Trial& trial, const Strings& nodes) {
  if (trial.succeeded()) {
    return wrong_world_finding(rank_lines(trial.output), launch.title,
                               static_cast<int>(nodes.size()));
  }
  return explain_trial(trial,
                       format("{} cannot run an MPI job on {}", launch.title, fold_nodes(nodes)));
}

Check try_launches(const std::vector<Launch>& launches, const Strings& nodes,
                   const Prober& prober) {
  std::optional<Finding> usual_failure;
  for (const Launch& launch : launches) {
    const Trial trial = prober.run(launch.command);
    if (trial.succeeded() &&
        rank_lines(trial.output) == right_rank_lines(static_cast<int>(nodes.size()))) {
      Check check = Check::passed(
          job_check, format("{} ranks on {} passed the ring and all-reduce test, under {}",
                            nodes.size(), fold_nodes(nodes), launch.title));
      if (usual_failure) {
        usual_failure->cause = Cause::mpi_launcher_mismatch;
        usual_failure->severity = Severity::warning;
        usual_failure->remedies = {
            {format("use {}, because the job passed with it", launch.title), launch.setting}};
        check.findings = {*usual_failure};
      }
      return check;
    }
    if (usual_failure) {
      usual_failure->observe(launch.title + " failed too");
    } else {
      usual_failure = job_failure(launch, trial, nodes);
    }
  }
  return usual_failure ? Check::failed(job_check, *usual_failure)
                       : Check{job_check, Check::Result::skipped, "mpiexec is not on PATH here"};
}

}  // namespace

Check run_mpi_job(const Strings& nodes, const fs::path& copy_folder, Engine& engine,
                  const Prober& prober) {
  const Strings spanned = engine.job_nodes(nodes);
  if (spanned.size() < 2) {
    return {job_check, Check::Result::skipped, "fewer than two nodes are available for one job"};
  }
  Loader loader(prober.environment());
  const MpiStack mpi = observe_mpi_stack(loader, prober);
  if (!mpi.mpicc) {
    return {job_check, Check::Result::skipped, "mpicc is not on PATH here"};
  }
  const RingBuild ring(*mpi.mpicc, prober);
  if (!ring.trial.succeeded()) {
    return Check::failed(
        job_check,
        explain_trial(ring.trial, format("{} cannot build a small program", mpi.mpicc->path)));
  }

  const fs::path copy = copy_folder / ("underpin-" + random_word());
  Round unheard({}, "", nullptr);  // the launch tells of any node that lacks the copy
  engine.copy(spanned, ring.program(), copy, prober.limit(), unheard);
  Check check = try_launches(engine.launches(spanned, copy, mpi), spanned, ring.prober);
  engine.run(spanned, shell_join({"rm", "-f", copy}), prober.limit(), unheard);
  return check;
}

}  // namespace underpin
