#pragma once

#include <map>

#include "diagnose/diagnose.h"
#include "repair/repair_loop.h"
#include "system/open_watch.h"

namespace underpin {

/// A pass proves a repair only if the step that failed has run again. That step cannot do without
/// the source or script that it failed on, or without the file that it lacked.
class FailedStep {
 public:
  /// Starts to watch, so it is made just before the re-run.
  FailedStep(const Strings& command, const DiagnosedRun& failed,
             const RepairTarget::Attempt& attempt);

  /// After a run that has passed: what shows that it left the step out, if anything does.
  std::optional<std::string> sign_of_skipping(Strings unwritten) const;

 private:
  /// The step opens at least one of the files.
  void watch(const std::string& name, const Paths& files);

  /// The files that the step has left empty, with their dates.
  std::map<fs::path, fs::file_time_type> outputs_;
  std::map<std::string, std::vector<OpenWatch>> watches_;
};

}  // namespace underpin
