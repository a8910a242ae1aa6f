#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "system/descriptor.h"
#include "system/environment.h"
#include "system/signals.h"

namespace underpin {

/// A program to start. No shell is involved.
struct Invocation {
  Strings arguments;
  Environment environment;
  fs::path folder = {};  ///< empty for the current one
};

/// How a process ended, or why it never began.
struct Ending {
  int exit_code = 0;
  int signal = 0;
  int start_error = 0;  ///< the errno of exec

  static Ending of_wait_status(int status);

  /// The status that a shell would report.
  int status() const;
};

/// Where a child's standard streams lead.
struct ChildStreams {
  int input = 0;
  int output = 1;
  int error = 2;
};

/// A child in underpin's own process group, so that the terminal's keys reach it as usual.
/// Signals sent to underpin alone are passed on, but only to the child that was started last.
class Child {
 public:
  Child(const Invocation& invocation, ChildStreams streams);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Kills a child that still runs.
  ~Child();

  /// Does not wait.
  const std::optional<Ending>& ending();

  void send(int signal) const;

 private:
  SignalGuard guard_;
  pid_t pid_ = 0;
  std::optional<Ending> ending_;
};

/// Becomes the program; every start comes through here. Returns only if it cannot, with the errno.
int replace_process(const Invocation& wanted);

struct Captured {
  Ending ending;
  std::string output;
  std::string errors;

  bool succeeded() const { return ending.status() == 0; }
};

/// Is called at least once a second while a slow job runs. It may be empty.
using Heartbeat = std::function<void()>;

/// Runs a helper program and collects what it prints. When underpin is asked to stop, it kills the
/// program and throws Interrupted, on every thread that is calling it.
Captured capture(const Invocation& invocation, const Heartbeat& heartbeat = {},
                 std::string_view input = "");

/// The user's environment without what could break a helper program or translate its output.
Environment helper_environment(Environment user);

}  // namespace underpin
