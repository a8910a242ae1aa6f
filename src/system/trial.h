#pragma once

#include <chrono>
#include <memory>

#include "system/process.h"

namespace underpin {

/// The run of a program that might hang.
struct Trial {
  Ending ending;
  bool timed_out = false;
  std::string output;  ///< standard output and standard error together; the first megabyte

  bool succeeded() const { return !timed_out && ending.status() == 0; }
};

/// For a program that is only asked what it is or what it sees.
inline constexpr std::chrono::seconds time_to_answer{20};

/// Runs a program with no input, in a session of its own. At the limit, or when underpin is told
/// to stop, its process group is asked to end and then killed. One that is stuck in a driver, where
/// no signal reaches it, is left behind. Throws Interrupted. Threads may each run one.
Trial run_trial(const Invocation& invocation, std::chrono::seconds limit);

/// Gets each line of output as it comes, however many there are. One above 32 MB is split.
using LineListener = std::function<void(std::string_view line)>;

Trial run_trial(const Invocation& invocation, std::chrono::seconds limit, LineListener listener);

class Session;

/// A program that holds something for as long as its standard input stays open, which is until this
/// is destroyed or underpin dies.
class Companion {
 public:
  explicit Companion(const Invocation& invocation);
  Companion(const Companion&) = delete;
  Companion& operator=(const Companion&) = delete;
  ~Companion();

  /// The first line of its output that starts so. Nothing if it ends or is silent for too long.
  /// Throws Interrupted.
  std::optional<std::string> await_line(std::string_view start, std::chrono::seconds limit);

  /// So far.
  const Trial& trial() const;

 private:
  Pipe input_ = Pipe::open();
  std::unique_ptr<Session> session_;
};

}  // namespace underpin
