#include "system/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "system/overlay.h"
#include "system/project_code.h"
#include "system/resources.h"

namespace underpin {
namespace {

std::vector<char*> null_terminated(Strings& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

/// Appends what is ready on a non-blocking pipe, and closes the pipe at its end.
void collect(Descriptor& pipe, std::string& text) {
  std::array<char, 65536> buffer{};
  ssize_t count = 0;
  while (pipe && (count = read(pipe.get(), buffer.data(), buffer.size())) > 0) {
    text.append(buffer.data(), static_cast<std::size_t>(count));
  }
  if (count == 0) {
    pipe.close();
  }
}

/// It is in memory, so that a secret in `text` reaches no disk.
Descriptor readable(std::string_view text) {
  if (text.empty()) {
    return Descriptor(open("/dev/null", O_RDONLY | O_CLOEXEC));
  }
  Descriptor file(memfd_create("underpin-input", MFD_CLOEXEC));
  if (!file || !write_fully(file.get(), text) || lseek(file.get(), 0, SEEK_SET) != 0) {
    throw os_error("make", "a file in memory");
  }
  return file;
}

}  // namespace

Ending Ending::of_wait_status(int status) {
  return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)}
                             : Ending{.exit_code = WEXITSTATUS(status)};
}

int Ending::status() const {
  if (start_error != 0) {
    return start_error == ENOENT ? 127 : 126;
  }
  return signal != 0 ? 128 + signal : exit_code;
}

int replace_process(const Invocation& wanted) {
  const std::optional<Invocation> permitted = permitted_form_of(wanted);
  if (!permitted) {
    return EACCES;
  }
  const Invocation& invocation = *permitted;
  if (!invocation.folder.empty() && chdir(invocation.folder.c_str()) != 0) {
    return errno;
  }
  if (const fs::path& prefix = invocation.environment.overlay();
      !prefix.empty() && !enter_overlay(prefix)) {
    return errno;
  }
  std::ranges::for_each(invocation.environment.raised_limits(), raise_soft_limit);
  Strings arguments = invocation.arguments;
  Strings variables;
  for (const auto& [name, value] : invocation.environment.variables()) {
    variables.push_back(format("{}={}", name, value));
  }
  std::vector<char*> new_environ = null_terminated(variables);
  // execvp searches the PATH of `environ`, and runs a script without #! as a shell would.
  char** const own_environ = std::exchange(environ, new_environ.data());
  execvp(arguments.front().c_str(), null_terminated(arguments).data());
  environ = own_environ;
  return errno;
}

Child::Child(const Invocation& invocation, ChildStreams streams) {
  Pipe failure = Pipe::open();
  pid_ = fork();
  if (pid_ < 0) {
    throw os_error("start", invocation.arguments.front());
  }
  if (pid_ == 0) {
    dup2(streams.input, STDIN_FILENO);
    dup2(streams.output, STDOUT_FILENO);
    dup2(streams.error, STDERR_FILENO);
    const int error = replace_process(invocation);
    [[maybe_unused]] const ssize_t written = write(failure.write_end.get(), &error, sizeof error);
    _exit(127);
  }
  failure.write_end.close();
  int error = 0;
  if (read(failure.read_end.get(), &error, sizeof error) > 0) {
    waitpid(pid_, nullptr, 0);
    ending_ = Ending{.start_error = error};
    return;
  }
  SignalGuard::forward_to(pid_);
  if (stop_signal() != 0) {
    send(stop_signal());  // it came before there was a child to pass it to
  }
}

Child::~Child() {
  if (!ending_) {
    SignalGuard::forward_to(0);
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
}

const std::optional<Ending>& Child::ending() {
  int status = 0;
  if (!ending_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    SignalGuard::forward_to(0);
    ending_ = Ending::of_wait_status(status);
  }
  return ending_;
}

void Child::send(int signal) const {
  if (!ending_) {
    kill(pid_, signal);
  }
}

Captured capture(const Invocation& invocation, const Heartbeat& heartbeat, std::string_view input) {
  constexpr int milliseconds_between_beats = 500;
  const Descriptor source = readable(input);
  Pipe output = Pipe::open();
  Pipe errors = Pipe::open();
  Child child(invocation, {source.get(), output.write_end.get(), errors.write_end.get()});
  for (Pipe* pipe : {&output, &errors}) {
    pipe->write_end.close();
    fcntl(pipe->read_end.get(), F_SETFL, O_NONBLOCK);
  }
  Captured captured;
  while (true) {
    SignalGuard::clear_wake_up();
    throw_if_interrupted();
    const std::optional<Ending> ending = child.ending();
    collect(output.read_end, captured.output);
    collect(errors.read_end, captured.errors);
    if (ending) {
      throw_if_interrupted();
      captured.ending = *ending;
      return captured;
    }
    std::array<pollfd, 3> waits = {{{output.read_end.get(), POLLIN, 0},
                                    {errors.read_end.get(), POLLIN, 0},
                                    {SignalGuard::wake_up_descriptor(), POLLIN, 0}}};
    poll(waits.data(), waits.size(), heartbeat ? milliseconds_between_beats : -1);
    if (heartbeat) {
      heartbeat();
    }
  }
}

Environment helper_environment(Environment user) {
  for (const char* name : {"LD_LIBRARY_PATH", "LD_PRELOAD", "LD_AUDIT", "LD_DEBUG", "LANGUAGE"}) {
    user.unset(name);
  }
  user.set("LC_ALL", "C");
  return user;
}

}  // namespace underpin
