#include "system/logged_run.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/escape.h"

namespace underpin {

void hide_secrets_in(const fs::path& log, const Secrets& secrets) {
  constexpr std::size_t shortest_secret = 6;
  std::vector<std::pair<std::string, std::string>> hidden(secrets.begin(), secrets.end());
  std::erase_if(hidden, [](const auto& secret) {
    const std::string& value = secret.second;
    return value.size() < shortest_secret || (value.starts_with('/') && has_entry(value));
  });
  if (hidden.empty() || !is_file(log)) {
    return;
  }
  // One value may be a part of another.
  std::ranges::sort(hidden, std::greater(),
                    [](const auto& secret) { return secret.second.size(); });
  std::string text = read_file(log, UINT64_MAX);
  for (const auto& [name, value] : hidden) {
    text = replace_all(text, value, format("${{{}}}", name));
  }
  // The file stays the same one, since the next step appends to it.
  const Descriptor file(open(log.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC));
  if (!file || !write_fully(file.get(), text)) {
    throw os_error("write", log);
  }
}

StepLog::StepLog(const fs::path& path, Secrets secrets)
    : path_(path), secrets_(std::move(secrets)) {
  make_folders(path.parent_path());
  unlink(path.c_str());  // the orphans of a killed job may still write to the old file
  file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (!file_) {
    throw os_error("write", path);
  }
}

Ending StepLog::run(const Invocation& step, std::chrono::seconds interval,
                    const std::function<void()>& on_wait) {
  if (!write_fully(file_.get(), format("$ {}\n", shell_join(step.arguments)))) {
    throw os_error("write", path_);
  }
  const Descriptor no_input(open("/dev/null", O_RDONLY | O_CLOEXEC));
  Child child(step, {no_input.get(), file_.get(), file_.get()});
  while (true) {
    SignalGuard::clear_wake_up();
    if (const std::optional<Ending>& ending = child.ending()) {
      hide_secrets_in(path_, secrets_);
      throw_if_interrupted();
      return *ending;
    }
    pollfd wake_up{SignalGuard::wake_up_descriptor(), POLLIN, 0};
    if (poll(&wake_up, 1, static_cast<int>(std::chrono::milliseconds(interval).count())) == 0) {
      on_wait();
    }
  }
}

}  // namespace underpin
