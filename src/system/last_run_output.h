#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

namespace underpin {

/// Standard output for a command that may run several times. A file or pipe of its own holds data,
/// so it must end up with the output of the last run alone.
///
/// A file is written as the output comes, and cut back before the next run. What goes to a pipe, or
/// to a file that others may append to, cannot be taken back and so waits in memory.
class LastRunOutput {
 public:
  static constexpr std::size_t most_held_bytes = 64'000'000;

  LastRunOutput();
  LastRunOutput(const LastRunOutput&) = delete;
  LastRunOutput& operator=(const LastRunOutput&) = delete;
  ~LastRunOutput() { release(); }

  /// Why the output so far cannot be taken back, if it cannot.
  std::optional<std::string> obstacle() const;

  /// Drops the output of the run before. Nothing waits in a run that is known to be the last.
  void begin_run(bool is_last);

  /// False if the destination is closed or full.
  bool write(std::string_view bytes);

  /// Passes on what has waited, and all that follows.
  bool release() noexcept;

 private:
  enum class Mode { pass_on, cut_back, hold, released };

  Mode mode_ = Mode::pass_on;
  off_t start_ = 0;
  off_t written_ = 0;
  std::string held_;
};

}  // namespace underpin
