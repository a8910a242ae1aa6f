#pragma once

#include <set>
#include <string>
#include <vector>

#include "diagnose/diagnose.h"
#include "repair/planner.h"
#include "repair/project.h"
#include "system/lock.h"

namespace underpin {

enum class FixOutcome {
  passes,       ///< the command needed no new repair
  proved,       ///< it, or the check, passed after the repairs
  applied,      ///< a repair was recorded, and nothing was run to prove it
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

struct FixRequest {
  static constexpr std::size_t default_most_runs = 16;

  /// A failure of the command that has already happened, which saves the first run.
  struct Past {
    Relayed run;
    LogReading log;
  };

  Strings command;
  std::optional<Past> past = {};
  Strings check = {};  ///< unless it is empty, this proves a repair in place of the command
  bool reruns = true;
  bool may_build = false;
  std::size_t most_runs = default_most_runs;
  Stream child_output = Stream::output;

  const Strings& proof() const { return check.empty() ? command : check; }
};

struct FixResult {
  FixOutcome outcome = FixOutcome::unrepaired;
  Findings findings;  ///< of every distinct failure, in the order met
  Strings plans;      ///< all that were shown
  Strings obstacles;  ///< why plans could not be made or did not help
  Layers repairs;     ///< those that were recorded
  Relayed last_run;   ///< with those repairs
  std::size_t runs = 0;
  std::size_t reruns = 0;  ///< those with a new repair

  bool is_success() const {
    return outcome == FixOutcome::passes || outcome == FixOutcome::proved ||
           outcome == FixOutcome::applied;
  }
};

/// The user's side of a fix.
class FixDialogue {
 public:
  virtual ~FixDialogue() = default;

  virtual void show_failure(const DiagnosedRun& run) = 0;
  virtual void show_progress(const std::string& step) = 0;
  virtual void show_obstacle(const std::string& obstacle) = 0;

  /// Shows the plan. Nothing to go ahead with it, or else the outcome with which to stop.
  virtual std::optional<FixOutcome> refuse(const Plan& plan, const Relayed& last_run) = 0;
};

/// Runs a command, repairs the root cause of its failure and runs it again, until it passes or no
/// repair is left to try.
///
/// A new layer lives in memory while it is tried, and is kept only if its cause is gone. The layers
/// are recorded together at the end, so an interruption leaves the project as it was.
class Fixer {
 public:
  /// `layers` are the project's earlier repairs.
  Fixer(FixRequest request, const Environment& user_environment, Project project, Layers layers,
        FixDialogue& dialogue);

  FixResult fix() &&;

 private:
  FixOutcome repair_until_passing();
  bool check_can_fail();
  std::optional<FixOutcome> repair_root_cause();
  bool try_plan(const Plan& plan, const Finding& root);
  bool prove_latest_repair(const Plan& plan, const Finding& root);
  void take_back_latest_repair();
  DiagnosedRun run(const Strings& command);
  Environment environment() const;
  void note_obstacle(const std::string& obstacle);

  FixRequest request_;
  const Environment& user_environment_;
  Project project_;
  Layers earlier_;
  FixDialogue& dialogue_;
  Planner planner_;
  RepeatableInput input_;
  DiagnosedRun latest_;
  fs::file_time_type latest_start_;
  std::set<std::string> tried_;  ///< the ids of layers
  bool has_check_failed_ = false;
  std::unique_ptr<InUseMark> store_in_use_;
  FixResult result_;
};

}  // namespace underpin
