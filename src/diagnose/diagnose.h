#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"
#include "system/relay.h"

namespace underpin {

/// Joins the clues in a failed command's output with a look at this machine. The first finding is
/// always an error: the root cause, or `undetermined`. It uses no network and writes nothing.
Findings diagnose(const Failure& failure);

enum class Checks { log_only, on_this_machine };

/// The same for a log, which may be that of a good run and then gives no error.
Findings diagnose_log(LogReading log, const Environment& environment, Checks checks);

struct DiagnosedRun {
  Relayed run;
  Findings findings;  ///< none if the command passed, or was stopped by the user or a closed pipe
  std::string unmade_target = {};  ///< the last one for which make lacked a program

  bool passed() const { return run.ending.status() == 0; }
};

/// Runs the user's command with `environment`, which is `user_environment` with any repairs.
DiagnosedRun run_and_diagnose(const Strings& command, const Environment& environment,
                              const Environment& user_environment, const RelayOptions& options,
                              const std::function<void(std::string_view output)>& observe = {});

}  // namespace underpin
