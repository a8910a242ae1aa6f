#include "system/signals.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <mutex>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "system/descriptor.h"

namespace underpin {
namespace {

constexpr std::array stop_signals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
constexpr std::array passed_signals = {SIGUSR1, SIGUSR2};
constexpr std::array noticed_signals = {SIGCHLD, SIGWINCH, SIGPIPE};

std::atomic<int> received_stop_signal = 0;
std::atomic<pid_t> signalled_child = 0;

/// The first guard sets the handlers, and the last one puts back what was there.
struct Guards {
  std::mutex lock;
  std::size_t count = 0;
  std::vector<std::pair<int, struct sigaction>> previous;
};

Guards& all_guards() {
  static Guards guards;
  return guards;
}

Descriptor opened_for_signals(int descriptor) {
  if (descriptor < 0) {
    throw os_error("wait for", "signals");
  }
  return Descriptor(descriptor);
}

/// Counts signals. It is never read: each thread watches it for changes.
int signal_counter() {
  static const Descriptor counter = opened_for_signals(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  return counter.get();
}

Descriptor watch_signal_counter() {
  Descriptor watch = opened_for_signals(epoll_create1(EPOLL_CLOEXEC));
  epoll_event each_change{.events = EPOLLIN | EPOLLET, .data = {}};
  if (epoll_ctl(watch.get(), EPOLL_CTL_ADD, signal_counter(), &each_change) != 0) {
    throw os_error("wait for", "signals");
  }
  return watch;
}

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  const int saved_errno = errno;
  if (contains(stop_signals, signal)) {
    received_stop_signal = signal;
  }
  // The terminal signals the whole process group, so the child has had a Ctrl-C already.
  const bool from_keyboard = info->si_code == SI_KERNEL && signal != SIGHUP;
  const pid_t child = signalled_child;
  if (child != 0 && !from_keyboard && info->si_pid != child && !contains(noticed_signals, signal)) {
    kill(child, signal);
  }
  eventfd_write(signal_counter(), 1);
  errno = saved_errno;
}

}  // namespace

SignalGuard::SignalGuard() {
  wake_up_descriptor();  // a handler must not be the first to ask for the counter
  Guards& guards = all_guards();
  const std::scoped_lock held(guards.lock);
  if (++guards.count > 1) {
    return;
  }
  const auto catch_all = [&](const auto& signals) {
    for (const int signal : signals) {
      struct sigaction before{};
      sigaction(signal, nullptr, &before);
      // What the caller ignores, as nohup does, stays ignored for the child.
      if (before.sa_handler != SIG_IGN || signal == SIGCHLD) {
        struct sigaction action{};
        action.sa_sigaction = on_signal;
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        sigaction(signal, &action, nullptr);
        guards.previous.emplace_back(signal, before);
      }
    }
  };
  catch_all(stop_signals);
  catch_all(passed_signals);
  catch_all(noticed_signals);
}

SignalGuard::~SignalGuard() {
  Guards& guards = all_guards();
  const std::scoped_lock held(guards.lock);
  if (--guards.count == 0) {
    for (const auto& [signal, action] : std::exchange(guards.previous, {})) {
      sigaction(signal, &action, nullptr);
    }
  }
}

void SignalGuard::forward_to(pid_t child) { signalled_child = child; }

int SignalGuard::wake_up_descriptor() {
  thread_local const Descriptor watch = watch_signal_counter();
  return watch.get();
}

void SignalGuard::clear_wake_up() {
  epoll_event change{};
  epoll_wait(wake_up_descriptor(), &change, 1, 0);
}

int stop_signal() { return received_stop_signal; }

void throw_if_interrupted() {
  if (const int signal = stop_signal(); signal != 0) {
    throw Interrupted{signal};
  }
}

void die_of(int signal) {
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);
}

}  // namespace underpin
