#include "system/terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <array>

#include "system/signals.h"

namespace underpin {
namespace {

std::optional<Error>& first_failed_write() {
  static std::optional<Error> failure;
  return failure;
}

}  // namespace

bool is_terminal(Stream stream) { return isatty(static_cast<int>(stream)) == 1; }

bool leads_where_errors_do(Stream stream) {
  struct stat own{};
  struct stat errors{};
  return fstat(static_cast<int>(stream), &own) == 0 && fstat(STDERR_FILENO, &errors) == 0 &&
         own.st_dev == errors.st_dev && own.st_ino == errors.st_ino;
}

bool write_to(Stream stream, std::string_view bytes) {
  if (write_fully(static_cast<int>(stream), bytes)) {
    return true;
  }
  if (const int code = errno; code != EPIPE && !first_failed_write()) {
    first_failed_write() =
        os_error("write to", stream == Stream::output ? "standard output" : "standard error", code);
  }
  return false;
}

const std::optional<Error>& failed_write() { return first_failed_write(); }

void ensure_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", O_RDWR);  // takes the lowest free number
    }
  }
}

std::optional<std::string> read_input_line() {
  const SignalGuard guard;
  std::string line;
  while (true) {
    SignalGuard::clear_wake_up();
    throw_if_interrupted();
    std::array<pollfd, 2> waits = {
        {{STDIN_FILENO, POLLIN, 0}, {SignalGuard::wake_up_descriptor(), POLLIN, 0}}};
    if (poll(waits.data(), waits.size(), -1) <= 0 || waits[0].revents == 0) {
      continue;
    }
    char c = 0;
    if (read(STDIN_FILENO, &c, 1) != 1) {
      return std::nullopt;
    }
    if (c == '\n') {
      return line;
    }
    line += c;
  }
}

std::optional<Pipe> open_pseudo_terminal(Stream like) {
  termios settings{};
  if (tcgetattr(static_cast<int>(like), &settings) != 0) {
    return std::nullopt;
  }
  settings.c_oflag &= ~tcflag_t{OPOST};  // the real terminal translates newlines
  int controller = -1;
  int device = -1;
  if (openpty(&controller, &device, nullptr, &settings, nullptr) != 0) {
    return std::nullopt;
  }
  fcntl(controller, F_SETFD, FD_CLOEXEC);
  fcntl(device, F_SETFD, FD_CLOEXEC);
  Pipe terminal{Descriptor(controller), Descriptor(device)};
  copy_window_size(like, terminal.read_end);
  return terminal;
}

bool copy_window_size(Stream from, const Descriptor& to) {
  winsize wanted{};
  winsize present{};
  return ioctl(static_cast<int>(from), TIOCGWINSZ, &wanted) == 0 &&
         ioctl(to.get(), TIOCGWINSZ, &present) == 0 &&
         (wanted.ws_row != present.ws_row || wanted.ws_col != present.ws_col) &&
         ioctl(to.get(), TIOCSWINSZ, &wanted) == 0;
}

}  // namespace underpin
