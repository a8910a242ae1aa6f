#pragma once

#include "base/progress.h"
#include "packages/sources.h"
#include "repair/activation.h"
#include "repair/plan.h"
#include "repair/project.h"

namespace underpin {

enum class FixOutcome {
  passes,       ///< the command needed no new repair
  proved,       ///< it, or the check, passed after the repairs
  applied,      ///< a repair was recorded, and no run has proved it
  planned,      ///< a dry run found a repair
  unconfirmed,  ///< nobody was there to say yes
  declined,
  unrepaired,
  interrupted,
};

inline constexpr auto fix_outcome_names =
    make_names<FixOutcome>({{FixOutcome::passes, "passes"},
                            {FixOutcome::proved, "proved"},
                            {FixOutcome::applied, "applied"},
                            {FixOutcome::planned, "planned"},
                            {FixOutcome::unconfirmed, "unconfirmed"},
                            {FixOutcome::declined, "declined"},
                            {FixOutcome::unrepaired, "unrepaired"},
                            {FixOutcome::interrupted, "interrupted"}});

struct RepairResult {
  FixOutcome outcome = FixOutcome::unrepaired;
  Strings plans;                       ///< all that were shown
  Strings obstacles;                   ///< why plans could not be made or did not help
  Layers repairs;                      ///< those that were recorded
  std::vector<SuppliedFile> supplied;  ///< by those
  std::string install_command;         ///< for all their packages; empty if there are none

  bool is_success() const {
    return outcome == FixOutcome::passes || outcome == FixOutcome::proved ||
           outcome == FixOutcome::applied;
  }
};

/// The user's side of a repair.
class RepairDialogue {
 public:
  virtual ~RepairDialogue() = default;

  virtual void show_progress(const std::string& step) = 0;
  virtual void show_obstacle(const std::string& obstacle) = 0;

  /// Shows the plan. Nothing to go ahead with it, or else the outcome with which to stop.
  virtual std::optional<FixOutcome> refuse(const Plan& plan) = 0;
};

/// What is repaired: a command that fails, or a machine that `doctor` finds faults in.
class RepairTarget {
 public:
  /// A plan that is in effect.
  struct Attempt {
    const Plan& plan;
    Environment environment;
    Environment environment_before;
    Changes changes;  ///< of its own layers
  };

  struct Verdict {
    enum class Kind {
      helped,
      /// Its cause is gone, but it may have broken what worked. It stays only if all ends well.
      unsure,
      failed,
    };

    Kind kind = Kind::helped;
    std::string reason = {};  ///< of a failure: what is wrong with the attempt in effect
  };

  /// Ends the loop. It is caught there, and shown as an obstacle.
  struct Stop {
    std::string reason;
  };

  virtual ~RepairTarget() = default;

  /// Takes the first look.
  virtual void start(const Environment& environment) = 0;

  /// What the latest look has found to repair, in the order in which to try it.
  virtual Findings open_findings() const = 0;

  /// Each is called before a step of the loop, and may throw Stop.
  virtual void before_planning(const Finding& /*finding*/) {}
  virtual void before_asking() {}

  /// The last step before a plan is carried out. False if a new look has replaced the findings.
  virtual bool confirm_findings(const Environment& /*environment*/) { return true; }

  /// Looks again. Unless the attempt has failed, this look is then the latest.
  virtual Verdict judge(const Attempt& attempt) = 0;

  /// Whether a look is slow. Then a round meets the needs of all findings, whatever its own repair.
  virtual bool is_slow() const { return true; }

  /// The repairs from the first unsure one on have been taken back.
  virtual void return_to_last_sure_look() {}

  virtual FixOutcome outcome(bool has_repairs) const = 0;
};

struct RepairSetting {
  Environment user_environment;
  Project project;
  Layers earlier;  ///< the project's repairs so far
  bool may_build = false;
};

/// Plans a repair, applies it and has the target judge it, until nothing is left to try.
///
/// A new layer lives in memory while it is tried, and is kept only if it helps. The layers are
/// recorded together at the end, so an interruption leaves the project as it was.
RepairResult run_repair_loop(RepairTarget& target, const RepairSetting& setting,
                             PackageSources& sources, RepairDialogue& dialogue);

}  // namespace underpin
