#pragma once

#include <map>
#include <string>

#include "why/examiner.h"

namespace underpin {

/// Whether the files in it are commands by convention.
bool is_folder_of_commands(const fs::path& folder);

/// A healthy installation has files that do not load: builds for other systems, and optional parts
/// whose libraries were left out. This tells those from the files that ought to load.
class OptionalFiles {
 public:
  /// `for_missing`, unless it is empty, is the reason to tolerate every missing library under
  /// `top`.
  OptionalFiles(Examiner& examiner, fs::path top, std::string for_missing)
      : examiner_(examiner), top_(std::move(top)), for_missing_(std::move(for_missing)) {}

  /// Why the failure of `attempt` may not matter; empty if nothing suggests that.
  std::string why_tolerated(const LoadAttempt& attempt);

  /// A note if `attempt` is of a file that a Python package opens only for hardware or software
  /// that this machine lacks. Its failure needs no other finding then.
  std::optional<Finding> note_if_unused_here(const LoadAttempt& attempt);

 private:
  bool has_nvidia_card();
  std::string why_start_error_is_tolerated(const LoadAttempt& attempt);
  std::string why_part_is_optional(const fs::path& library);

  Examiner& examiner_;
  fs::path top_;
  std::string for_missing_;
  std::map<fs::path, std::string> by_package_;
  std::optional<bool> has_nvidia_card_;
};

}  // namespace underpin
