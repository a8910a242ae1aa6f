#pragma once

#include "base/progress.h"
#include "repair/layer.h"
#include "repair/project.h"
#include "system/lock.h"

namespace underpin {

/// The layers that have changed a project's build folders, and that the project does not list: they
/// are being tried, or being removed. The record is on disk before any change, so after a kill the
/// next command can put the build folders back.
class TrialRecord {
 public:
  /// Does not touch the disk yet. `warn` hears of what cannot be put back.
  TrialRecord(Project project, Environment environment, Progress warn)
      : project_(std::move(project)),
        environment_(std::move(environment)),
        warn_(std::move(warn)) {}

  /// Ends the records that killed processes have left for this project.
  static void recover(const Project& project, const Environment& environment, const Progress& warn);

  /// Notes the layer, and prepares the build folders for it.
  void add(const Layer& layer);

  /// Notes layers that are about to leave the project.
  void expect_removal(const Layers& layers);

  void take_back(const Layer& layer);

  /// Takes back each noted layer that the project does not list by now.
  void end();

 private:
  void save();

  Project project_;
  Environment environment_;
  Progress warn_;
  Layers layers_;
  std::optional<FileLock> lock_;  ///< beside the record, for as long as its process lives
};

}  // namespace underpin
