#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"
#include "system/relay.h"

namespace underpin {

/// Joins a failed command's output and misses with a look at this machine. The first finding is
/// always an error: the root cause, or `undetermined`. Only the failure's lookup may use the
/// network.
Findings diagnose(const Failure& failure);

enum class Checks { log_only, on_this_machine };

/// The same for a log, which may be that of a good run and then gives no error.
Findings diagnose_log(LogReading log, const Environment& environment, Checks checks);

struct DiagnosedRun {
  Relayed run;
  /// None if it was stopped by the user or a closed pipe. After a pass they are the features that
  /// the command asked for and did not get.
  Findings findings;
  LogReading log = {};
  Misses misses = {};

  bool passed() const { return run.ending.status() == 0; }
};

struct RunOptions {
  RelayOptions relay;
  std::function<void(std::string_view output)> observe = {};
  /// Otherwise the log of a run that passes is not read to its end, which saves time.
  bool reads_any_log = false;
  /// Changes the environment that the command starts with, but not the one that is diagnosed.
  std::function<void(Environment&)> instrument = {};
  std::shared_ptr<PackageLookup> lookup = {};
};

/// Runs the user's command with `environment`, which is `user_environment` with any repairs.
DiagnosedRun run_and_diagnose(const Strings& command, const Environment& environment,
                              const Environment& user_environment, const RunOptions& options);

}  // namespace underpin
