#include "repair/fixer.h"

#include "repair/empty_outputs.h"
#include "system/repeatable_input.h"
#include "system/signals.h"

namespace underpin {
namespace {

/// The file that the first remedy would unpack a package for; empty if there is none.
std::string file_wanted_by(const Finding& finding) {
  const auto* unpack = finding.first_action<UnpackPackage>();
  return unpack == nullptr ? "" : unpack->need.name;
}

/// One script may fail for want of one tool, and then of the next.
bool wants_another_file(const Finding& after, const Finding& before) {
  return !file_wanted_by(before).empty() && !file_wanted_by(after).empty() &&
         file_wanted_by(after) != file_wanted_by(before);
}

/// Whether `after` shows that a repair of `before` did not work: the same cause is back, or the
/// library that was supplied is refused, or the new failure lies in a file of the repair.
bool shows_failed_repair(const Finding& after, const Finding& before, const Changes& changes) {
  if (after.severity != Severity::error) {
    return false;
  }
  const bool quotes_the_same = !after.evidence.empty() && !before.evidence.empty() &&
                               after.evidence.front().log_line &&
                               after.evidence.front().text == before.evidence.front().text;
  if ((after.cause == before.cause && after.subject == before.subject &&
       !wants_another_file(after, before)) ||
      (quotes_the_same && after.cause != before.cause)) {
    return true;
  }
  if (before.cause == Cause::missing_library && after.cause == Cause::undefined_symbol) {
    return true;
  }
  const auto quotes_the_repair = [&](const Evidence& evidence) {
    return evidence.log_line &&
           std::ranges::any_of(changes.variables, [&](const VariableChange& change) {
             return change.mode != Exposure::Mode::remove && !change.path.empty() &&
                    contains_text(evidence.text, change.path.native() + '/');
           });
  };
  return !after.is_repairable() && std::ranges::any_of(after.evidence, quotes_the_repair);
}

class FailingCommand : public RepairTarget {
 public:
  FailingCommand(FixRequest request, const Environment& user_environment, FixDialogue& dialogue)
      : request_(std::move(request)), user_environment_(user_environment), dialogue_(dialogue) {}

  void start(const Environment& environment) override {
    latest_start_ = fs::file_time_type::clock::now();
    if (auto& past = request_.past) {
      const Failure failure{request_.command, environment, user_environment_, past->run.ending,
                            std::move(past->log)};
      take_as_latest({past->run, diagnose(failure), failure.fact("unmade_target")});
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
    if (request_.reruns && result_.runs >= request_.most_runs) {
      throw Stop{format("stopping after {}; another `underpin fix` goes on from here",
                        counted(result_.runs, "run"))};
    }
  }

  /// Tries the check once without a repair. That run is not counted.
  void before_changing(const Environment& environment) override {
    if (request_.check.empty() || std::exchange(has_tried_check_, true)) {
      return;
    }
    dialogue_.show_progress("running the check without the repair");
    const bool passes = run(request_.check, environment).passed();
    --result_.runs;
    if (passes) {
      throw Stop{"the check passes without a repair, so it would prove nothing"};
    }
  }

  std::optional<std::string> judge(const Attempt& attempt) override {
    if (!request_.reruns) {
      is_applied_ = true;
      return std::nullopt;
    }
    const bool lacked_tool =
        std::ranges::count(attempt.plan.findings, Cause::missing_tool, &Finding::cause) > 0;
    const EmptyOutputs empty_outputs = lacked_tool ? EmptyOutputs(latest_start_) : EmptyOutputs();
    for (const std::string& file : empty_outputs.remove(latest_.unmade_target)) {
      dialogue_.show_progress(
          format("removing {}, which make failed to write and left empty", file));
    }
    dialogue_.show_progress(request_.check.empty() ? "running the command again"
                                                   : "running the check");
    const fs::file_time_type start = fs::file_time_type::clock::now();
    ++result_.reruns;
    DiagnosedRun rerun = run(request_.proof(), attempt.environment);
    if (std::ranges::any_of(rerun.findings,
                            [&](const Finding& after) { return refutes(after, attempt); })) {
      return rerun.findings.front().summary;
    }
    if (const Strings files = empty_outputs.untouched(); !files.empty()) {
      doubts_.push_back(
          format("the failed run left {} empty, and the re-run took that as made; if it should "
                 "have content, delete it and run the command again",
                 join_first(files, 3)));
      dialogue_.show_obstacle(doubts_.back());
    }
    latest_start_ = start;
    take_as_latest(std::move(rerun));
    return std::nullopt;
  }

  FixOutcome outcome(bool has_repairs) const override {
    if (!latest_.passed()) {
      return is_applied_ ? FixOutcome::applied : FixOutcome::unrepaired;
    }
    return has_repairs ? FixOutcome::proved : FixOutcome::passes;
  }

  FixResult finish(RepairResult repair) && {
    result_.repair = std::move(repair);
    std::ranges::copy(doubts_, std::back_inserter(result_.repair.obstacles));
    result_.remaining = is_applied_ ? Findings() : latest_.findings;
    result_.last_run = latest_.run;
    return std::move(result_);
  }

 private:
  bool refutes(const Finding& after, const Attempt& attempt) const {
    const bool has_lost_program = after.cause == Cause::missing_tool &&
                                  user_environment_.find_program(after.subject) &&
                                  !attempt.environment.find_program(after.subject);
    // The prefix stands for /usr, so its paths are in any message, such as each of CMake's.
    const Changes& suspects = attempt.plan.changes_prefix ? Changes() : attempt.changes;
    return shows_failed_repair(after, *attempt.plan.findings.front(), suspects) ||
           (attempt.plan.replaces_something && after.severity == Severity::error &&
            (after.cause == Cause::undetermined || after.cause == Cause::source_bug ||
             has_lost_program));
  }

  void take_as_latest(DiagnosedRun run) {
    latest_ = std::move(run);
    if (!latest_.passed()) {
      dialogue_.show_failure(latest_);
      std::ranges::copy(latest_.findings, std::back_inserter(result_.findings));
    }
  }

  DiagnosedRun run(const Strings& command, const Environment& environment) {
    throw_if_interrupted();
    ++result_.runs;
    DiagnosedRun done =
        run_and_diagnose(command, environment, user_environment_, {request_.child_output, &input_});
    throw_if_interrupted();
    return done;
  }

  FixRequest request_;
  const Environment& user_environment_;
  FixDialogue& dialogue_;
  RepeatableInput input_;
  DiagnosedRun latest_;
  fs::file_time_type latest_start_;
  bool has_tried_check_ = false;
  bool is_applied_ = false;  ///< a repair is in place, and nothing may run to prove it
  Strings doubts_;
  FixResult result_;
};

}  // namespace

FixResult fix_command(FixRequest request, const RepairSetting& setting, FixDialogue& dialogue) {
  FailingCommand command(std::move(request), setting.user_environment, dialogue);
  RepairResult repair = run_repair_loop(command, setting, dialogue);
  return std::move(command).finish(std::move(repair));
}

}  // namespace underpin
