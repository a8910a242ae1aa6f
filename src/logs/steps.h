#pragma once

#include <optional>

#include "logs/outline.h"
#include "logs/recent_facts.h"
#include "logs/tracker.h"

namespace underpin {

/// Cuts a log into steps, and finds the one whose failure ended the run.
///
/// A *stage* is a step of a CI job, a Dockerfile or an RPM build: the next one starts only if this
/// one passed, or a verdict says that it failed. A stage has *commands*, of which nobody tells the
/// status. A Tracker reads each command, and the last one that shows a failure is the stage's.
class LogSteps {
 public:
  void see(const Mark& mark, const LogPage& page);
  void see(const Landmark& landmark);
  LogReading finish(const LogPage& page) &&;

 private:
  void see_failed(const Mark& mark, const LogPage& page);
  void start_command(std::size_t row, bool is_work);
  LogStep end_command(std::size_t row);
  void end_stage(std::size_t row, bool has_passed);
  bool follows_from_failing(const LogStep& step) const;
  void take_failure(LogStep step);
  void set_failing_aside(Clue::Standing standing);
  void keep_earlier(Clue clue);

  Tracker command_;
  bool is_work_ = false;
  bool is_waived_ = false;
  /// The last command of this stage that shows a failure, and what has run since.
  std::optional<LogStep> failing_;
  struct Since {
    std::size_t commands = 0;
    std::size_t works = 0;  ///< the commands of a script that do more than tell or tidy
    bool has_output = false;
    bool has_new_stage = false;
  } since_;
  /// What a verdict has called a failure, and whether the run went on as if it had not been one.
  std::optional<LogStep> judged_;
  bool has_gone_on_ = false;

  bool has_stage_failed_ = false;
  bool is_cleaning_up_ = false;
  bool has_succeeded_ = false;
  std::size_t stage_row_ = 0;
  std::size_t episodes_ = 0;
  std::vector<Clue> earlier_;  ///< of the commands that did not end the run
  RecentFacts facts_;
};

}  // namespace underpin
