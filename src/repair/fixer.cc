#include "repair/fixer.h"

#include "repair/activation.h"
#include "repair/build_tree.h"
#include "repair/empty_outputs.h"
#include "repair/store.h"

namespace underpin {
namespace {

/// The file that the first remedy would unpack a package for; empty if there is none.
std::string file_wanted_by(const Finding& finding) {
  const auto* unpack = finding.remedies.empty()
                           ? nullptr
                           : std::get_if<UnpackPackage>(&finding.remedies.front().action);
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
  const auto has_action = [](const Remedy& remedy) {
    return !std::holds_alternative<Advice>(remedy.action);
  };
  const auto quotes_the_repair = [&](const Evidence& evidence) {
    return evidence.log_line &&
           std::ranges::any_of(changes.variables, [&](const VariableChange& change) {
             return change.mode != Exposure::Mode::remove && !change.path.empty() &&
                    contains_text(evidence.text, change.path.native() + '/');
           });
  };
  return std::ranges::none_of(after.remedies, has_action) &&
         std::ranges::any_of(after.evidence, quotes_the_repair);
}

}  // namespace

Fixer::Fixer(FixRequest request, const Environment& user_environment, Project project,
             Layers layers, FixDialogue& dialogue)
    : request_(std::move(request)),
      user_environment_(user_environment),
      project_(std::move(project)),
      earlier_(std::move(layers)),
      dialogue_(dialogue),
      planner_(
          user_environment, project_.root(),
          [&dialogue](const std::string& step) { dialogue.show_progress(step); },
          request_.may_build) {
  for (const Layer& layer : earlier_) {
    tried_.insert(layer.id);
  }
}

FixResult Fixer::fix() && {
  const SignalGuard guard;
  try {
    result_.outcome = repair_until_passing();
    throw_if_interrupted();
    project_.record(result_.repairs, user_environment_);
  } catch (const Interrupted&) {
    result_.outcome = FixOutcome::interrupted;
    while (!result_.repairs.empty()) {
      take_back_latest_repair();
    }
  }
  result_.last_run = latest_.run;
  return std::move(result_);
}

FixOutcome Fixer::repair_until_passing() {
  latest_start_ = fs::file_time_type::clock::now();
  if (auto& past = request_.past) {
    const Failure failure{request_.command, environment(), user_environment_, past->run.ending,
                          std::move(past->log)};
    latest_ = {past->run, diagnose(failure), failure.fact("unmade_target")};
  } else {
    latest_ = run(request_.command);
  }
  while (!latest_.passed()) {
    dialogue_.show_failure(latest_);
    result_.findings.insert(result_.findings.end(), latest_.findings.begin(),
                            latest_.findings.end());
    if (const std::optional<FixOutcome> end = repair_root_cause()) {
      return *end;
    }
  }
  return result_.repairs.empty() ? FixOutcome::passes : FixOutcome::proved;
}

/// Nothing once a repair has been kept and there is more to do; otherwise how the fix ends.
std::optional<FixOutcome> Fixer::repair_root_cause() {
  if (latest_.findings.empty()) {
    return FixOutcome::unrepaired;
  }
  const Finding root = latest_.findings.front();
  const Environment current = environment();
  const std::vector<PlanMaker> ways = planner_.ways_to_repair(root, current);
  if (!ways.empty() && !project_.can_change()) {
    note_obstacle(
        format("a repair could not be kept, because you cannot write to {}; start from a folder of "
               "your own",
               project_.root()));
    return FixOutcome::unrepaired;
  }
  const std::size_t obstacles_before = result_.obstacles.size();
  for (const PlanMaker& make_plan : ways) {
    if (request_.reruns && result_.runs >= request_.most_runs) {
      note_obstacle(format("stopping after {}; another `underpin fix` goes on from here",
                           counted(result_.runs, "run")));
      break;
    }
    try {
      const std::optional<Plan> plan = make_plan();
      if (!plan) {
        continue;
      }
      result_.plans.push_back(plan->summary);
      if (const std::optional<FixOutcome> refusal = dialogue_.refuse(*plan, latest_.run)) {
        return refusal;
      }
      if (!check_can_fail()) {
        break;
      }
      if (try_plan(*plan, root)) {
        return request_.reruns ? std::nullopt : std::optional(FixOutcome::applied);
      }
    } catch (const std::runtime_error& failure) {  // an Error, or one of the file system
      note_obstacle(failure.what());
    }
  }
  if (!ways.empty() && result_.obstacles.size() == obstacles_before) {
    note_obstacle(planner_.why_no_plan(root));
  }
  if (const std::optional<std::string> hint = planner_.forbidden_build(root)) {
    note_obstacle(*hint);
  }
  return FixOutcome::unrepaired;
}

/// Tries the check once without the repair. That run is not counted.
bool Fixer::check_can_fail() {
  if (request_.check.empty() || has_check_failed_) {
    return true;
  }
  dialogue_.show_progress("running the check without the repair");
  has_check_failed_ = !run(request_.check).passed();
  --result_.runs;
  if (!has_check_failed_) {
    note_obstacle("the check passes without a repair, so it would prove nothing");
  }
  return has_check_failed_;
}

bool Fixer::try_plan(const Plan& plan, const Finding& root) {
  if (!store_in_use_) {
    store_in_use_ = Store(user_environment_).mark_in_use();
  }
  const Layer layer = plan.carry_out();
  if (!tried_.insert(layer.id).second) {
    note_obstacle("that repair has been made before, and the cause is still there");
    return false;
  }
  result_.repairs.push_back(layer);
  try {
    prepare_build_tree(layer, project_, user_environment_);
    if (!request_.reruns || prove_latest_repair(plan, root)) {
      return true;
    }
  } catch (const std::runtime_error& failure) {
    note_obstacle(failure.what());
  }
  take_back_latest_repair();
  return false;
}

bool Fixer::prove_latest_repair(const Plan& plan, const Finding& root) {
  const EmptyOutputs empty_outputs =
      root.cause == Cause::missing_tool ? EmptyOutputs(latest_start_) : EmptyOutputs();
  for (const std::string& file : empty_outputs.remove(latest_.unmade_target)) {
    dialogue_.show_progress(format("removing {}, which make failed to write and left empty", file));
  }
  dialogue_.show_progress(request_.check.empty() ? "running the command again"
                                                 : "running the check");
  const fs::file_time_type start = fs::file_time_type::clock::now();
  ++result_.reruns;
  DiagnosedRun rerun = run(request_.proof());
  const Changes changes = changes_of({result_.repairs.back()}, project_.root(), user_environment_);
  const auto has_lost_program = [&](const Finding& after) {
    return after.cause == Cause::missing_tool && user_environment_.find_program(after.subject) &&
           !environment().find_program(after.subject);
  };
  if (std::ranges::any_of(rerun.findings, [&](const Finding& after) {
        return shows_failed_repair(after, root, changes) ||
               (plan.replaces_something && after.severity == Severity::error &&
                (after.cause == Cause::undetermined || after.cause == Cause::source_bug ||
                 has_lost_program(after)));
      })) {
    note_obstacle(
        format("that repair did not help, and is taken back: {}", rerun.findings.front().summary));
    return false;
  }
  if (const Strings files = empty_outputs.untouched(); !files.empty()) {
    note_obstacle(
        format("the failed run left {} empty, and the re-run took that as made; if it should have "
               "content, delete it and run the command again",
               join_first(files, 3)));
  }
  latest_start_ = start;
  latest_ = std::move(rerun);
  return true;
}

void Fixer::take_back_latest_repair() {
  const Layer layer = std::move(result_.repairs.back());
  result_.repairs.pop_back();
  try {
    restore_build_tree(layer, project_, user_environment_);
  } catch (const std::runtime_error& failure) {
    note_obstacle(failure.what());
  }
}

DiagnosedRun Fixer::run(const Strings& command) {
  throw_if_interrupted();
  ++result_.runs;
  DiagnosedRun done =
      run_and_diagnose(command, environment(), user_environment_, {request_.child_output, &input_});
  throw_if_interrupted();
  return done;
}

Environment Fixer::environment() const {
  return with_layers(with_layers(user_environment_, earlier_, project_.root()), result_.repairs,
                     project_.root());
}

void Fixer::note_obstacle(const std::string& obstacle) {
  result_.obstacles.push_back(obstacle);
  dialogue_.show_obstacle(obstacle);
}

}  // namespace underpin
