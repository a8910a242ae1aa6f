#pragma once

#include <optional>

#include "diagnose/diagnose.h"
#include "repair/built_files.h"
#include "repair/repair_loop.h"

namespace underpin {

struct FixRequest {
  static constexpr std::size_t default_most_runs = 16;

  /// A failure of the command that has already happened, from which the first plan is made.
  struct Past {
    Relayed run;
    LogReading log;
    Misses misses = {};
  };

  Strings command;
  std::optional<Past> past = {};
  Strings check = {};  ///< unless it is empty, this proves a repair in place of the command
  bool reruns = true;
  bool is_dry_run = false;
  /// Whether the user has allowed a re-run that submits a job once more, or will be asked.
  bool may_submit_again = false;
  std::size_t most_runs = default_most_runs;
  Stream child_output = Stream::output;

  const Strings& proof() const { return check.empty() ? command : check; }
};

struct FixResult {
  RepairResult repair;
  Findings findings;   ///< of every distinct failure, in the order met
  Findings remaining;  ///< of the last run with the repairs, if that has failed
  Relayed last_run;
  std::size_t runs = 0;
  std::size_t reruns = 0;  ///< those with a new repair
  std::string doubt;       ///< why the run that has passed is no proof; empty if it is one
  Findings unmet;  ///< after a pass: the features that were asked for, and are still left out
  Strings optional_packages;  ///< after a repair: what the build looked for and did without
  bool submits_job = false;
  DependentFiles built_files;  ///< after a pass with a new repair
};

class FixDialogue : public RepairDialogue {
 public:
  virtual void show_failure(const DiagnosedRun& run) = 0;

  /// A run with new repairs is about to start. They count from 1.
  virtual void show_round(std::size_t round) = 0;

  /// The command, or the check, submits a job.
  virtual void show_job(bool may_run_again) = 0;
};

/// Runs a command, repairs the causes of its failure and runs it again, until it passes or no
/// repair is left to try.
FixResult fix_command(FixRequest request, const RepairSetting& setting, FixDialogue& dialogue);

}  // namespace underpin
