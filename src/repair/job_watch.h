#pragma once

#include <memory>

#include "model/clue.h"
#include "system/environment.h"

namespace underpin {

/// Tells whether a command has submitted a job to a batch system, however deep in its scripts.
///
/// The command finds a launcher for `sbatch` and its kin first on PATH, which leaves a mark. A call
/// that goes past PATH shows in the output or in the text of a script.
class JobWatch {
 public:
  JobWatch(const Strings& command, const Environment& environment);

  /// Whether the command's own words show it, before any run.
  static bool is_submission(const Strings& command);

  /// Puts the launchers on PATH, for the tools that are there.
  void instrument(Environment& environment);

  /// Takes in the output of a failed run. The launchers have not seen one that is not `watched`.
  void see_run(const LogReading& log, bool is_watched);

  bool has_submitted() const { return has_submitted_; }

 private:
  bool scripts_submit(bool is_watched) const;

  Strings command_;
  Environment environment_;
  std::unique_ptr<TemporaryFolder> marks_;
  bool has_submitted_ = false;
};

}  // namespace underpin
