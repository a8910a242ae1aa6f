#pragma once

#include <map>

#include "system/files.h"

namespace underpin {

/// The files under the current folder that a failed run left empty. A recipe `tool > out.c` leaves
/// one when the tool is missing. make then takes it for up to date, and passes without the tool.
class EmptyOutputs {
 public:
  EmptyOutputs() = default;
  explicit EmptyOutputs(fs::file_time_type run_start);

  /// Removes those that are make's `target`, as .DELETE_ON_ERROR would have, and names them.
  Strings remove(const std::string& target) const;

  /// Those that nothing has written since.
  Strings untouched() const;

 private:
  std::map<fs::path, fs::file_time_type> written_at_;
};

}  // namespace underpin
