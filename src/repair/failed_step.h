#pragma once

#include <map>

#include "base/progress.h"
#include "diagnose/diagnose.h"
#include "repair/repair_loop.h"
#include "system/open_watch.h"

namespace underpin {

/// A pass proves a repair only if the step that failed has run again. A recipe such as
/// `tool > out.c` leaves a file even when it fails, and make then takes that for up to date.
class FailedStep {
 public:
  FailedStep() = default;

  /// Looks for what a failed run of `command` has left half written.
  FailedStep(const Strings& command, const DiagnosedRun& run, const Environment& environment);

  /// Makes make run its failed recipes again, and deletes no content.
  void clear_targets(const Progress& progress);

  /// Watches the library or program that the attempt supplies, which the step cannot do without.
  void watch_supplied_file(const RepairTarget::Attempt& attempt);

  /// After a run that has passed: what shows that it left the step out, if anything does.
  std::optional<std::string> sign_of_skipping() const;

 private:
  fs::file_time_type started_;
  Paths targets_;
  /// The files that the step would write again, with the dates that they have now.
  std::map<fs::path, fs::file_time_type> outputs_;
  std::string supplied_;
  std::optional<OpenWatch> watch_;
};

}  // namespace underpin
