#pragma once

#include "base/progress.h"
#include "keep/hooks.h"
#include "keep/installs.h"
#include "system/lock.h"
#include "system/terminal.h"

namespace underpin {

/// Changes what is kept for a project. Its record is saved before each change, so that `undo` can
/// go back after a kill. All functions throw Error or Interrupted.
class KeptState {
 public:
  /// Waits for any other `keep` or `undo` of the project. An installer's output goes to `output`.
  KeptState(Project project, Environment environment, Stream output, Progress progress);

  const KeepRecord& record() const { return record_; }

  void install(const Install& install);

  /// Makes the kept folder and the hooks agree with `wanted`, whose ways back do not count.
  /// Returns what the kept script then does.
  Changes arrange(const KeepRecord& wanted, const Layers& layers);

  void finish();

  /// Undoes all that was done since the record was `earlier`. `layers` are approved. Returns a note
  /// for each thing that the user has changed since, and that stays.
  Strings return_to(const KeepRecord& earlier, const Layers& layers);

 private:
  std::optional<std::string> undo_last_install();
  void return_to_cache(const Layers& layers) const;
  void save(bool is_unfinished);
  void run(const std::string& command) const;
  fs::path backup_of(std::size_t install) const;
  void fill_store(const Layers& kept) const;
  void link_views(const Layer& layer, const Layer& kept) const;

  Project project_;
  Environment environment_;
  Stream output_;
  Progress progress_;
  fs::path folder_;
  KeptScripts scripts_;
  FileLock lock_;
  KeepRecord record_;
};

/// Puts the distribution's packages of kept layers back into a cache that has lost them.
void refill_cache(const Layers& layers, const Project& project, const Environment& environment);

}  // namespace underpin
