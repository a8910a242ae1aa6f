#pragma once

#include <sys/types.h>

#include <csignal>

namespace underpin {

/// The user asked underpin to stop. It is no Error, so nothing treats it as a failed attempt;
/// unwinding removes what was half made.
struct Interrupted {
  int signal;
};

/// While one exists, signals do not kill underpin. They are passed on to the child that it is
/// waiting for, and those that mean "stop" are remembered. Guards nest, and threads may each have
/// their own.
class SignalGuard {
 public:
  SignalGuard();
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard();

  /// Names the child that gets signals; 0 for none.
  static void forward_to(pid_t child);

  /// Becomes readable on any signal, SIGCHLD and SIGWINCH too, until clear_wake_up(). Each thread
  /// has its own, so that none takes the wake-up of another.
  static int wake_up_descriptor();
  static void clear_wake_up();
};

/// The signal that asked underpin to stop, or 0.
int stop_signal();

void throw_if_interrupted();

/// Dies of `signal`, so that a calling shell sees what it would have seen without underpin.
[[noreturn]] void die_of(int signal);

}  // namespace underpin
