#pragma once

#include "base/progress.h"
#include "diagnose/diagnose.h"
#include "repair/plan.h"

namespace underpin {

/// The build folders of a command, which remember the probes that have failed.
class BuildFolders {
 public:
  /// Before the command's first run.
  explicit BuildFolders(const Strings& command);

  /// Makes them forget those probes, since `plan` may have brought what they missed. The user's
  /// options stay, and so does all that is built.
  ///
  /// A command that only builds is configured again only if its folder shows a search for one of
  /// the plan's files, because that may cost a long build.
  void look_again(const DiagnosedRun& before, const Plan& plan, const Environment& environment,
                  const Progress& progress) const;

 private:
  /// Whether the command has configured it first, so that it has no option that the command lacks.
  bool is_new(const fs::path& folder) const;

  Strings words_;
  Paths configured_before_;
};

}  // namespace underpin
