#pragma once

#include "base/progress.h"
#include "diagnose/diagnose.h"

namespace underpin {

/// A recipe such as `tool > out.c` leaves a file even when it fails. make then takes that for up to
/// date, and passes without the step that failed. These are such files, until they are made again.
class UnfinishedTargets {
 public:
  /// Those that an earlier `run` or `fix` in the current folder has left, and nobody has touched.
  static UnfinishedTargets recall(const Environment& environment);

  /// For the next `fix`. Where that cannot be stored, no repair can be either.
  void remember(const Environment& environment) const;

  void add_from(const DiagnosedRun& failed);

  /// Before a run: makes make run their recipes again. No content is deleted.
  void clear(const Progress& progress);

  /// After it: forgets those that were made again, and puts the others back. They stay out of the
  /// way if the run was only a check of a part, and has passed.
  void settle(bool stay_away, const Progress& progress);

  /// Those that were marked as out of date, and that the last run has not written.
  Strings skipped() const;

 private:
  struct Target {
    fs::path path;
    fs::file_time_type written;
    /// One that was there before the failed run was made again because it is older than its
    /// sources. A new one may have no sources, so only its absence makes make run the recipe.
    bool needs_moving = false;
    fs::path moved_to = {};

    bool is_untouched() const;
  };

  std::vector<Target> targets_;
};

}  // namespace underpin
