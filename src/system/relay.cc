#include "system/relay.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <chrono>

namespace underpin {
namespace {

using Clock = std::chrono::steady_clock;
using Observer = std::function<void(Stream, std::string_view)>;

/// How long output is still read after the child has ended, for helpers such as `tee` that hold
/// its outputs open.
constexpr std::chrono::milliseconds time_for_stragglers(200);

/// Carries one or both outputs of the child.
class Channel {
 public:
  explicit Channel(Stream destination, LastRunOutput* keeper = nullptr)
      : destination_(destination),
        keeper_(keeper),
        pipe_(open_pseudo_terminal(destination).value_or(Pipe::open())) {
    fcntl(pipe_.read_end.get(), F_SETFL, O_NONBLOCK);
  }

  int child_end() const { return pipe_.write_end.get(); }
  void close_child_end() { pipe_.write_end.close(); }
  void bypass_keeper() { keeper_ = nullptr; }
  bool is_open() const { return static_cast<bool>(pipe_.read_end); }
  bool left_line_open() const { return left_line_open_; }
  pollfd wait() const { return {pipe_.read_end.get(), POLLIN, 0}; }
  bool follow_window_size() const { return copy_window_size(destination_, pipe_.read_end); }

  /// Passes on one buffer, if one is ready. When the destination is gone the channel closes, so
  /// that the child learns of it as it would have without underpin.
  void pass_on(const Observer& observe) {
    if (!is_open()) {
      return;
    }
    const ssize_t count = read(pipe_.read_end.get(), buffer_.data(), buffer_.size());
    if (count < 0 && errno == EAGAIN) {
      return;
    }
    const std::string_view bytes(buffer_.data(), count < 0 ? 0 : static_cast<std::size_t>(count));
    if (bytes.empty() ||
        !(keeper_ != nullptr ? keeper_->write(bytes) : write_to(destination_, bytes))) {
      pipe_.read_end.close();
    }
    if (!bytes.empty()) {
      left_line_open_ = bytes.back() != '\n';
      observe(destination_, bytes);
    }
  }

 private:
  Stream destination_;
  LastRunOutput* keeper_;
  Pipe pipe_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 18U);
  bool left_line_open_ = false;
};

bool any_open(const std::vector<Channel>& channels) {
  return std::ranges::any_of(channels, &Channel::is_open);
}

/// Waits for output or for one of `waits`, then passes on the output.
void pump(std::vector<Channel>& channels, std::vector<pollfd> waits, int timeout_ms,
          const Observer& observe) {
  for (const Channel& channel : channels) {
    waits.push_back(channel.wait());
  }
  poll(waits.data(), waits.size(), timeout_ms);
  for (Channel& channel : channels) {
    channel.pass_on(observe);
  }
}

Ending pump_until_end(Child& child, std::vector<Channel>& channels, RepeatableInput* input,
                      const Observer& observe) {
  while (true) {
    SignalGuard::clear_wake_up();
    if (const std::optional<Ending>& ending = child.ending()) {
      return *ending;
    }
    if (std::ranges::count_if(channels, &Channel::follow_window_size) > 0) {
      child.send(SIGWINCH);
    }
    std::vector<pollfd> waits = {{SignalGuard::wake_up_descriptor(), POLLIN, 0}};
    if (input != nullptr && input->wait().fd >= 0) {
      input->feed();
      waits.push_back(input->wait());
    }
    pump(channels, waits, -1, observe);
  }
}

/// A process that the command left in the background would die of SIGPIPE once underpin exits, so
/// a copy of underpin goes on passing its output for as long as there is any.
void hand_over_to_background(std::vector<Channel>& channels) {
  if (fork() == 0) {
    close(STDIN_FILENO);
    std::ranges::for_each(channels, &Channel::bypass_keeper);
    while (any_open(channels)) {
      pump(channels, {}, -1, [](Stream, std::string_view) {});
    }
    _exit(0);
  }
}

}  // namespace

Relayed relay(const Invocation& invocation, const RelayOptions& options, const Observer& observe) {
  std::vector<Channel> channels;
  if (!leads_where_errors_do(options.output)) {
    channels.emplace_back(options.output, options.keeper);
  }
  channels.emplace_back(Stream::error);

  const Clock::time_point start = Clock::now();
  const fs::file_time_type started = fs::file_time_type::clock::now();
  Descriptor input = options.input != nullptr ? options.input->begin_run() : Descriptor();
  Child child(invocation, {input ? input.get() : STDIN_FILENO, channels.front().child_end(),
                           channels.back().child_end()});
  input.close();
  std::ranges::for_each(channels, &Channel::close_child_end);

  const Ending ending = pump_until_end(child, channels, options.input, observe);
  const std::chrono::duration<double> took = Clock::now() - start;
  if (options.input != nullptr) {
    options.input->end_run();
  }
  // Counted in rounds, so that a slow reader of underpin's output cannot use up the time.
  constexpr int rounds = 40;
  for (int round = 0; round < rounds && any_open(channels); ++round) {
    pump(channels, {}, static_cast<int>(time_for_stragglers.count()) / rounds, observe);
  }
  if (any_open(channels)) {
    hand_over_to_background(channels);
  }
  return {ending, took.count(), channels.back().left_line_open(), started,
          fs::file_time_type::clock::now()};
}

}  // namespace underpin
