#include "doctor/repair.h"

#include "system/signals.h"

namespace underpin {
namespace {

bool needs_no_download(const Finding& finding) {
  return std::ranges::any_of(finding.remedies, [](const Remedy& remedy) {
    const auto* adjust = std::get_if<Adjust>(&remedy.action);
    return adjust != nullptr && !adjust->program;
  });
}

/// Nothing if `after` shows that `repaired` is gone, and no error has come in exchange.
std::optional<std::string> why_not_repaired(const Finding& repaired, const Findings& before,
                                            const Findings& after) {
  const auto is_alike = [&](const Finding& one) {
    return one.subject == repaired.subject && one.severity <= repaired.severity;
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

class FaultyMachine : public RepairTarget {
 public:
  FaultyMachine(const CheckupScope& scope, const Prober& prober, RepairDialogue& dialogue)
      : scope_(scope), prober_(prober), dialogue_(dialogue) {}

  void start(const Environment& environment) override {
    checkup = check_up(scope_, prober_.with(environment));
  }

  /// A corrected variable may make a download needless, so those come first.
  Findings open_findings() const override {
    Findings open = repairable_findings(checkup.findings);
    std::ranges::stable_partition(open, needs_no_download);
    return open;
  }

  void before_planning(const Finding& finding) override {
    dialogue_.show_progress(finding.summary);
  }

  Verdict judge(const Attempt& attempt) override {
    Checkup after = check_up(scope_, prober_.with(attempt.environment));
    if (const std::optional<std::string> reason =
            why_not_repaired(*attempt.plan.findings.front(), checkup.findings, after.findings)) {
      return {Verdict::Kind::failed, *reason};
    }
    checkup = std::move(after);
    return {};
  }

  FixOutcome outcome(bool has_repairs) const override {
    if (has_error(checkup.findings)) {
      return FixOutcome::unrepaired;
    }
    return has_repairs ? FixOutcome::proved : FixOutcome::passes;
  }

  /// A checkup takes no time, so nothing is fetched before it is known to be needed.
  bool is_slow() const override { return false; }

  Checkup checkup;

 private:
  const CheckupScope& scope_;
  const Prober& prober_;
  RepairDialogue& dialogue_;
};

}  // namespace

Findings repairable_findings(Findings findings) {
  std::erase_if(findings, [](const Finding& one) {
    return one.severity == Severity::note || !one.is_repairable();
  });
  return findings;
}

DoctorRepair repair_machine(const CheckupScope& scope, const RepairSetting& setting,
                            const Prober& prober, RepairDialogue& dialogue) {
  FaultyMachine machine(scope, prober, dialogue);
  PackageSources sources(setting.user_environment,
                         [&](const std::string& step) { dialogue.show_progress(step); });
  RepairResult result = run_repair_loop(machine, setting, sources, dialogue);
  throw_if_interrupted();
  return {std::move(machine.checkup), std::move(result)};
}

}  // namespace underpin
