#pragma once

#include <chrono>
#include <functional>

#include "system/process.h"

namespace underpin {

/// Variables whose values no log may keep.
using Secrets = Environment::Variables;

/// Writes ${NAME} in place of each value. One that is very short or is the path of a file stays,
/// since it is no secret and the log would be hard to read without it.
void hide_secrets_in(const fs::path& log, const Secrets& secrets);

/// A file, for its owner only, that collects the output of the steps of a long job.
class StepLog {
 public:
  /// Empties the file.
  StepLog(const fs::path& path, Secrets secrets);

  /// Writes the command line, then runs it with no input. Calls `on_wait` after each `interval`.
  /// On a signal it lets the step end first, and then throws Interrupted.
  Ending run(const Invocation& step, std::chrono::seconds interval,
             const std::function<void()>& on_wait);

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Secrets secrets_;
  Descriptor file_;
};

}  // namespace underpin
