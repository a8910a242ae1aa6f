#include "system/trial.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

namespace underpin {
namespace {

using TrialClock = std::chrono::steady_clock;

constexpr std::size_t most_trial_output = 1'000'000;
constexpr std::size_t longest_trial_line = 32'000'000;
constexpr std::chrono::seconds time_to_die{2};

}  // namespace

/// A child that leads a session, and what it has printed.
class Session {
 public:
  /// Without `input` it reads from /dev/null.
  explicit Session(const Invocation& invocation, const Descriptor& input = {}) {
    Pipe pipe = Pipe::open();
    const Descriptor no_input(open("/dev/null", O_RDONLY | O_CLOEXEC));
    pid_ = fork();
    if (pid_ < 0) {
      throw os_error("start", invocation.arguments.front());
    }
    if (pid_ == 0) {
      setsid();
      dup2(input ? input.get() : no_input.get(), STDIN_FILENO);
      dup2(pipe.write_end.get(), STDOUT_FILENO);
      dup2(pipe.write_end.get(), STDERR_FILENO);
      const int error = replace_process(invocation);
      write_fully(STDERR_FILENO, os_error("start", invocation.arguments.front(), error).what());
      _exit(Ending{.start_error = error}.status());
    }
    output_ = std::move(pipe.read_end);
    fcntl(output_.get(), F_SETFL, O_NONBLOCK);
  }

  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// A listener may have thrown.
  ~Session() {
    listener = nullptr;
    if (!has_ended_ && !trial.timed_out) {
      end();
    }
  }

  /// Whether the child ended before `patience` ran out or, if `heeds_stop`, underpin was stopped.
  bool wait(std::chrono::seconds patience, bool heeds_stop,
            const std::function<bool()>& is_enough = nullptr) {
    const TrialClock::time_point deadline = TrialClock::now() + patience;
    while (true) {
      SignalGuard::clear_wake_up();
      int status = 0;
      if (!has_ended_ && waitpid(pid_, &status, WNOHANG) == pid_) {
        has_ended_ = true;
        trial.ending = Ending::of_wait_status(status);
      }
      read_output();
      if (has_ended_) {
        if (listener && !line_.empty()) {
          pass_line();
        }
        return true;
      }
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - TrialClock::now());
      if (left.count() <= 0 || (is_enough && is_enough()) || (heeds_stop && stop_signal() != 0)) {
        return false;
      }
      std::array<pollfd, 2> waits = {
          {{output_.get(), POLLIN, 0}, {SignalGuard::wake_up_descriptor(), POLLIN, 0}}};
      poll(waits.data(), waits.size(), static_cast<int>(left.count()));
    }
  }

  /// SIGTERM comes first because a launcher needs it to end its ranks, which have their own groups.
  void end() {
    kill(-pid_, SIGTERM);
    const bool has_ended = wait(time_to_die, false);
    kill(-pid_, SIGKILL);
    if (!has_ended) {
      wait(time_to_die, false);
    }
  }

  Trial trial;
  LineListener listener;

 private:
  /// At most as much as a pipe holds, so that a child that never stops printing still times out.
  void read_output() {
    std::array<char, 65536> buffer{};
    const ssize_t count = output_ ? read(output_.get(), buffer.data(), buffer.size()) : -1;
    if (count == 0) {
      output_.close();
    } else if (count > 0 && trial.output.size() < most_trial_output) {
      trial.output.append(buffer.data(), static_cast<std::size_t>(count));
    }
    if (count > 0 && listener) {
      pass_lines({buffer.data(), static_cast<std::size_t>(count)});
    }
  }

  void pass_line() {
    listener(line_);
    line_.clear();
  }

  void pass_lines(std::string_view bytes) {
    for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;) {
      line_ += bytes.substr(0, end);
      pass_line();
      bytes.remove_prefix(end + 1);
    }
    line_ += bytes;
    if (line_.size() > longest_trial_line) {
      pass_line();
    }
  }

  SignalGuard guard_;
  pid_t pid_ = 0;
  Descriptor output_;
  std::string line_;
  bool has_ended_ = false;
};

Trial run_trial(const Invocation& invocation, std::chrono::seconds limit) {
  return run_trial(invocation, limit, nullptr);
}

Trial run_trial(const Invocation& invocation, std::chrono::seconds limit, LineListener listener) {
  Session session(invocation);
  session.listener = std::move(listener);
  if (!session.wait(limit, true)) {
    session.end();
    session.trial.timed_out = true;
  }
  throw_if_interrupted();
  return std::move(session.trial);
}

Companion::Companion(const Invocation& invocation)
    : session_(std::make_unique<Session>(invocation, input_.read_end)) {
  input_.read_end.close();
}

Companion::~Companion() {
  input_.write_end.close();
  session_->listener = nullptr;
  session_->wait(time_to_die, false);
}

std::optional<std::string> Companion::await_line(std::string_view start,
                                                 std::chrono::seconds limit) {
  std::optional<std::string> found;
  session_->listener = [&](std::string_view line) {
    if (!found && line.starts_with(start)) {
      found = line;
    }
  };
  session_->wait(limit, true, [&] { return found.has_value(); });
  session_->listener = nullptr;
  throw_if_interrupted();
  return found;
}

const Trial& Companion::trial() const { return session_->trial; }

}  // namespace underpin
