#include "repair/fixer.h"

#include "diagnose/crash_advice.h"
#include "diagnose/needs/features.h"
#include "repair/cache_modes.h"
#include "repair/failed_step.h"
#include "repair/install_places.h"
#include "repair/job_watch.h"
#include "repair/look_again.h"
#include "repair/proofs.h"
#include "repair/unfinished_targets.h"
#include "repair/verdict.h"
#include "system/repeatable_input.h"
#include "system/signals.h"

namespace underpin {
namespace {

bool has_same_cause(const Findings& one, const Findings& other) {
  return !one.empty() && std::ranges::any_of(other, [&](const Finding& finding) {
    return finding.cause == one.front().cause && finding.subject == one.front().subject;
  });
}

class FailingCommand : public RepairTarget {
 public:
  FailingCommand(FixRequest request, const Environment& user_environment, PackageSources* sources,
                 FixDialogue& dialogue)
      : request_(std::move(request)),
        user_environment_(user_environment),
        dialogue_(dialogue),
        lookup_(std::make_shared<PackageLookup>(user_environment, sources)),
        jobs_(request_.proof(), user_environment),
        build_folders_(request_.proof()),
        unfinished_(UnfinishedTargets::recall(user_environment)),
        needs_control_(request_.past || !request_.check.empty()) {}

  void start(const Environment& environment) override {
    if (JobWatch::is_submission(request_.proof())) {
      note_job();
    }
    if (auto& past = request_.past) {
      Failure failure{request_.command, environment, user_environment_, past->run.ending,
                      std::move(past->log)};
      failure.misses = std::move(past->misses);
      failure.lookup = lookup_;
      Findings findings = diagnose(failure);
      add_crash_advice(findings.front(), failure);
      take_as_latest(
          {past->run, std::move(findings), std::move(failure.log), std::move(failure.misses)});
      see_failure(request_.command, latest_, /*is_watched=*/false);
    } else {
      take_as_latest(run(request_.command, environment));
    }
  }

  Findings open_findings() const override {
    Findings errors = is_applied_ ? Findings() : latest_.findings;
    std::erase_if(errors, [](const Finding& one) { return one.severity != Severity::error; });
    return errors;
  }

  void before_asking() override {
    if (jobs_.has_submitted()) {
      note_job();
    }
    if (!request_.reruns) {
      return;
    }
    if (result_.runs >= request_.most_runs) {
      throw Stop{format("stopping after {}; another `underpin fix` continues from here",
                        counted(result_.runs, "run"))};
    }
    if (const std::optional<std::string> obstacle = output_.obstacle()) {
      throw Stop{*obstacle};
    }
  }

  /// What proves a repair has to fail without it, here and now.
  bool confirm_findings(const Environment& environment) override {
    if (!request_.reruns || !std::exchange(needs_control_, false)) {
      return true;
    }
    bool stands = true;
    if (!request_.check.empty()) {
      run_check_without_repair(environment);
    } else if (result_.runs + 2 > request_.most_runs) {
      result_.doubt = "--max-runs left no run to show that it fails without the repair";
    } else {
      stands = run_without_repair(environment);
    }
    if (stands) {
      before_asking();  // that run may have been the last one allowed
    }
    return stands;
  }

  Verdict judge(const Attempt& attempt) override {
    if (!request_.reruns) {
      is_applied_ = true;
      return {};
    }
    if (!attempt.plan.supplies.empty() || latest_.passed()) {
      build_folders_.look_again(latest_, attempt.plan, attempt.environment, progress_);
    }
    dialogue_.show_round(result_.reruns + 1);
    const FailedStep step(request_.proof(), latest_, attempt);
    ++result_.reruns;
    DiagnosedRun rerun = run(request_.proof(), attempt.environment);
    Verdict verdict = compare_runs(request_.proof(), latest_, rerun, attempt);
    if (verdict.kind == Verdict::Kind::failed) {
      return verdict;
    }
    if (verdict.kind == Verdict::Kind::unsure && !last_sure_) {
      last_sure_ = latest_;
    }
    // A job runs on other machines, where nothing is watched.
    if (rerun.passed() && result_.doubt.empty() && !has_noted_job_) {
      result_.doubt =
          step.sign_of_skipping(request_.check.empty() ? unfinished_.skipped() : Strings())
              .value_or("");
    }
    if (latest_.passed() && rerun.passed() && result_.doubt.empty() &&
        !attempt.plan.supplies.empty()) {
      if (const auto line = sign_of_being_off(attempt.plan.supplies.front().need, rerun.log)) {
        result_.doubt = format("the feature may still be off, because it prints `{}`", *line);
      }
    }
    if (rerun.passed() && rerun.findings.empty()) {
      note_optional_packages(rerun, attempt);
    }
    take_as_latest(std::move(rerun));
    return verdict;
  }

  void return_to_last_sure_look() override { latest_ = last_sure_.value(); }

  FixOutcome outcome(bool has_repairs) const override {
    if (!latest_.passed() || is_applied_) {
      return is_applied_ ? FixOutcome::applied : FixOutcome::unrepaired;
    }
    if (!has_repairs) {
      return FixOutcome::passes;
    }
    return result_.doubt.empty() ? FixOutcome::proved : FixOutcome::applied;
  }

  FixResult finish(RepairResult repair) && {
    output_.release();
    unfinished_.remember(user_environment_);
    result_.repair = std::move(repair);
    if (!latest_.passed()) {
      result_.doubt.clear();
    } else if (!result_.doubt.empty()) {
      result_.repair.obstacles.push_back(result_.doubt);
    }
    if (!is_applied_) {
      (latest_.passed() ? result_.unmet : result_.remaining) = latest_.findings;
    }
    result_.last_run = latest_.run;
    result_.submits_job = has_noted_job_ || jobs_.has_submitted();
    return std::move(result_);
  }

 private:
  enum class Counted { no, yes };

  void run_check_without_repair(const Environment& environment) {
    dialogue_.show_progress("running the check without the repair");
    if (run(request_.check, environment, Counted::no).passed()) {
      throw Stop{"the check passes without a repair, so it would prove nothing"};
    }
  }

  /// False if the command now fails for another cause than the one in the kept log.
  bool run_without_repair(const Environment& environment) {
    dialogue_.show_progress("running the command without the repair, to see that it still fails");
    DiagnosedRun control = run(request_.command, environment);
    if (control.passed()) {
      latest_ = std::move(control);
      throw Stop{
          "the command passes without a repair, so it cannot prove one; `underpin fix --no-rerun` "
          "applies it anyway"};
    }
    if (has_same_cause(latest_.findings, control.findings)) {
      latest_ = std::move(control);
    } else if (!control.findings.empty() && control.findings.front().cause != Cause::undetermined) {
      take_as_latest(std::move(control));
      return false;
    } else if (!control.log.likeliest_lines.empty()) {  // a silent one may write to the log itself
      result_.doubt = "without the repair it failed with another message than the one in the log";
    }
    return true;
  }

  /// It is not worth the download of an index, so only after a package was supplied.
  void note_optional_packages(const DiagnosedRun& run, const Attempt& attempt) {
    if (attempt.plan.changes_prefix) {
      result_.optional_packages = optional_packages({.command = request_.command,
                                                     .environment = attempt.environment,
                                                     .user_environment = user_environment_,
                                                     .misses = run.misses,
                                                     .lookup = lookup_});
    }
  }

  void see_failure(const Strings& command, const DiagnosedRun& run, bool is_watched) {
    unfinished_.add_from(run);
    if (command == request_.proof()) {
      jobs_.see_run(run.log, is_watched);
    }
  }

  void note_job() {
    if (std::exchange(has_noted_job_, true) || !request_.reruns) {
      return;
    }
    request_.reruns = request_.may_submit_again;
    dialogue_.show_job(request_.may_submit_again);
  }

  void take_as_latest(DiagnosedRun run) {
    latest_ = std::move(run);
    if (!latest_.findings.empty()) {
      dialogue_.show_failure(latest_);
      std::ranges::copy(latest_.findings, std::back_inserter(result_.findings));
    }
  }

  DiagnosedRun run(const Strings& command, const Environment& environment,
                   Counted counted = Counted::yes) {
    throw_if_interrupted();
    result_.runs += counted == Counted::yes ? 1 : 0;
    output_.begin_run(!request_.reruns || result_.runs >= request_.most_runs);
    RunOptions options{.relay = {request_.child_output, &input_, &output_},
                       .reads_any_log = result_.reruns > 0,
                       .lookup = lookup_};
    if (request_.reruns && command == request_.proof()) {
      options.instrument = [&](Environment& started_with) { jobs_.instrument(started_with); };
    }
    if (!request_.is_dry_run) {
      unfinished_.clear(progress_);
    }
    const CacheModes modes(command);
    DiagnosedRun done = run_and_diagnose(command, environment, user_environment_, options);
    modes.restore();
    unfinished_.settle(done.passed() && command != request_.command, progress_);
    throw_if_interrupted();
    if (!done.passed()) {
      see_failure(command, done, /*is_watched=*/true);
    }
    if (failed_write() && result_.reruns > 0) {
      throw Stop{"the command's output was lost, so that run proves nothing"};
    }
    return done;
  }

  FixRequest request_;
  const Environment& user_environment_;
  FixDialogue& dialogue_;
  Progress progress_ = [this](const std::string& step) { dialogue_.show_progress(step); };
  std::shared_ptr<PackageLookup> lookup_;
  RepeatableInput input_;
  LastRunOutput output_;
  JobWatch jobs_;
  BuildFolders build_folders_;
  DiagnosedRun latest_;
  /// The run before the first repair that may have broken something.
  std::optional<DiagnosedRun> last_sure_;
  UnfinishedTargets unfinished_;
  bool needs_control_;  ///< no run of the proof has failed yet
  bool has_noted_job_ = false;
  bool is_applied_ = false;  ///< a repair is in place, and nothing may run to prove it
  FixResult result_;
};

/// Notes what `keep` and the store have to know of the runs.
void note_what_was_built(FixResult& result, const Strings& command, const RepairSetting& setting) {
  const Environment& environment = setting.user_environment;
  Layers layers = setting.earlier;
  layers.insert(layers.end(), result.repair.repairs.begin(), result.repair.repairs.end());
  if (layers.empty()) {
    return;
  }
  note_install_places(command, setting.project, environment);
  if (result.last_run.ending.status() != 0) {
    return;
  }
  if (!result.submits_job) {
    note_proof(command, layers, setting.project, environment);
  }
  if (result.repair.repairs.empty()) {
    return;
  }
  try {
    result.built_files = files_depending_on(changes_of(layers, setting.project.root(), environment),
                                            setting.project, environment);
  } catch (const Error&) {
    return;  // with no store, nothing was linked with one
  }
}

}  // namespace

FixResult fix_command(FixRequest request, const RepairSetting& setting, FixDialogue& dialogue) {
  const Strings proof = request.proof();
  PackageSources sources(setting.user_environment,
                         [&](const std::string& step) { dialogue.show_progress(step); });
  // Where no repair could be kept, no index is fetched.
  FailingCommand command(std::move(request), setting.user_environment,
                         setting.project.can_change() ? &sources : nullptr, dialogue);
  RepairResult repair = run_repair_loop(command, setting, sources, dialogue);
  FixResult result = std::move(command).finish(std::move(repair));
  if (failed_write() && result.repair.repairs.empty()) {
    throw Error(failed_write()->what());
  }
  if (result.repair.outcome != FixOutcome::interrupted) {
    note_what_was_built(result, proof, setting);
  }
  return result;
}

}  // namespace underpin
