#include "doctor/treatment.h"

#include "repair/activation.h"
#include "repair/store.h"

namespace underpin {
namespace {

bool needs_no_download(const Finding& finding) {
  return std::ranges::any_of(finding.remedies, [](const Remedy& remedy) {
    const auto* adjust = std::get_if<Adjust>(&remedy.action);
    return adjust != nullptr && !adjust->program;
  });
}

/// Nothing if `after` shows that `treated` is cured, and no error has come in exchange.
std::optional<std::string> why_not_cured(const Finding& treated, const Findings& before,
                                         const Findings& after) {
  const auto is_alike = [&](const Finding& one) {
    return one.subject == treated.subject && one.severity <= treated.severity;
  };
  if (std::ranges::count_if(after, is_alike) >= std::ranges::count_if(before, is_alike)) {
    return std::ranges::find_if(after, is_alike)->summary;
  }
  const auto errors_in = [](const Findings& findings) {
    return std::ranges::count(findings, Severity::error, &Finding::severity);
  };
  const auto added = std::ranges::find_if(after, [&](const Finding& one) {
    return std::ranges::count(before, one.summary, &Finding::summary) == 0;
  });
  return errors_in(after) > errors_in(before) && added != after.end()
             ? std::optional(added->summary)
             : std::nullopt;
}

class Treater {
 public:
  Treater(const TreatmentRequest& request, const Prober& prober, FixDialogue& dialogue)
      : request_(request),
        prober_(prober),
        dialogue_(dialogue),
        planner_(
            prober.environment(), request.project.root(),
            [&dialogue](const std::string& step) { dialogue.show_progress(step); },
            request.may_build),
        environment_(with_layers(prober.environment(), request.earlier, request.project.root())),
        checkup_(check_up(request.target, prober.with(environment_))) {}

  Treatment run() && {
    while (const std::optional<Finding> finding = next_finding()) {
      if (!request_.project.can_change()) {
        note_obstacle(format("a repair could not be kept, because you cannot write to {}",
                             request_.project.root()));
        break;
      }
      result_.findings.push_back(*finding);
      treat_finding(*finding);
    }
    throw_if_interrupted();
    request_.project.record(result_.repairs, prober_.environment());
    if (refusal_ && result_.repairs.empty()) {
      result_.outcome = *refusal_;
    } else if (!has_error(checkup_.findings)) {
      result_.outcome = result_.repairs.empty() ? FixOutcome::passes : FixOutcome::proved;
    }
    return {std::move(checkup_), std::move(result_)};
  }

 private:
  /// A corrected variable may make a download needless, so those come first.
  std::optional<Finding> next_finding() const {
    Findings open = checkup_.findings;
    std::erase_if(open, [&](const Finding& one) {
      return !is_treatable(one) ||
             std::ranges::count(result_.findings, one.summary, &Finding::summary) > 0;
    });
    std::ranges::stable_partition(open, needs_no_download);
    return open.empty() ? std::nullopt : std::optional(open.front());
  }

  void treat_finding(const Finding& finding) {
    dialogue_.show_progress(finding.summary);
    const std::size_t said_before = result_.plans.size() + result_.obstacles.size();
    for (const PlanMaker& make_plan : planner_.ways_to_repair(finding, environment_)) {
      try {
        if (const std::optional<Plan> plan = make_plan(); plan && settles(*plan, finding)) {
          return;
        }
      } catch (const std::runtime_error& failure) {  // an Error, or one of the file system
        note_obstacle(failure.what());
      }
    }
    if (const auto forbidden = planner_.forbidden_build(finding)) {
      note_obstacle(*forbidden);
    } else if (result_.plans.size() + result_.obstacles.size() == said_before) {
      note_obstacle(planner_.why_no_plan(finding));
    }
  }

  /// True if the plan cures the finding, or the user does not want it.
  bool settles(const Plan& plan, const Finding& finding) {
    result_.plans.push_back(plan.summary);
    if (const auto refusal = dialogue_.refuse(plan, {})) {
      refusal_ = refusal;
      return true;
    }
    if (!store_in_use_) {
      store_in_use_ = Store(prober_.environment()).mark_in_use();
    }
    const Layer layer = plan.carry_out();
    Environment changed = with_layers(environment_, {layer}, request_.project.root());
    Checkup after = check_up(request_.target, prober_.with(changed));
    if (const auto reason = why_not_cured(finding, checkup_.findings, after.findings)) {
      note_obstacle("that repair did not help, and is taken back: " + *reason);
      return false;
    }
    result_.repairs.push_back(layer);
    environment_ = std::move(changed);
    checkup_ = std::move(after);
    return true;
  }

  void note_obstacle(const std::string& obstacle) {
    result_.obstacles.push_back(obstacle);
    dialogue_.show_obstacle(obstacle);
  }

  const TreatmentRequest& request_;
  const Prober& prober_;
  FixDialogue& dialogue_;
  Planner planner_;
  Environment environment_;
  Checkup checkup_;
  std::optional<FixOutcome> refusal_;
  std::unique_ptr<InUseMark> store_in_use_;
  FixResult result_;
};

}  // namespace

bool is_treatable(const Finding& finding) {
  return finding.severity != Severity::note &&
         std::ranges::any_of(finding.remedies, [](const Remedy& remedy) {
           return !std::holds_alternative<Advice>(remedy.action);
         });
}

Treatment treat(const TreatmentRequest& request, const Prober& prober, FixDialogue& dialogue) {
  const SignalGuard guard;
  return Treater(request, prober, dialogue).run();
}

}  // namespace underpin
