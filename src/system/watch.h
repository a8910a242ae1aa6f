#pragma once

#include "system/process.h"
#include "system/watch_board.h"

namespace underpin {

/// A search that ended without its file; watch::Slot explains the fields.
struct FailedSearch {
  watch::Slot::Kind kind = watch::Slot::Kind::file;
  std::size_t folders = 0;
  std::size_t step = 0;
  std::string program;
  Strings texts;
};

/// Sees what one run of a command looks for in vain. Where it cannot, it sees nothing and changes
/// nothing.
class Watch {
 public:
  /// Changes `invocation` so that it is watched.
  explicit Watch(Invocation& invocation);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  /// In the order of the run.
  std::vector<FailedSearch> failed_searches() const;

  /// How many watched programs have started.
  std::size_t steps() const { return board_ == nullptr ? 0 : board_->steps.load(); }

 private:
  fs::path place_library(const Environment& environment);

  watch::Board* board_ = nullptr;
  Descriptor in_memory_;
  std::optional<TemporaryFolder> on_disk_;
};

}  // namespace underpin
