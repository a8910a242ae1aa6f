#include "system/last_run_output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "system/terminal.h"

namespace underpin {
namespace {

struct stat status_of_output() {
  struct stat status{};
  fstat(STDOUT_FILENO, &status);
  return status;
}

}  // namespace

LastRunOutput::LastRunOutput() : start_(lseek(STDOUT_FILENO, 0, SEEK_CUR)) {
  const struct stat status = status_of_output();
  if (S_ISCHR(status.st_mode) || leads_where_errors_do(Stream::output)) {
    return;
  }
  const bool appends = (fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND) != 0;
  mode_ =
      S_ISREG(status.st_mode) && !appends && status.st_size == start_ ? Mode::cut_back : Mode::hold;
}

std::optional<std::string> LastRunOutput::obstacle() const {
  if (mode_ == Mode::released) {
    return format(
        "the command has sent more than {} to its standard output, which another run would repeat; "
        "redirect it to a file with >, or join it to the messages with 2>&1",
        human_size(most_held_bytes));
  }
  if (mode_ == Mode::cut_back && written_ > 0 && status_of_output().st_size != start_ + written_) {
    return "something else writes to the file that is the command's standard output, so the output "
           "of the failed run cannot be removed; redirect it with >> instead";
  }
  return std::nullopt;
}

void LastRunOutput::begin_run(bool is_last) {
  if (const std::optional<std::string> reason = obstacle()) {
    throw Error(*reason);
  }
  if (mode_ == Mode::cut_back) {
    if (written_ > 0 &&
        (ftruncate(STDOUT_FILENO, start_) != 0 || lseek(STDOUT_FILENO, start_, SEEK_SET) < 0)) {
      throw os_error("truncate", "standard output");
    }
    start_ = lseek(STDOUT_FILENO, 0, SEEK_CUR);
  }
  written_ = 0;
  held_.clear();
  if (is_last) {
    mode_ = Mode::pass_on;
  }
}

bool LastRunOutput::write(std::string_view bytes) {
  if (mode_ != Mode::hold) {
    written_ += static_cast<off_t>(bytes.size());
    return write_to(Stream::output, bytes);
  }
  held_ += bytes;
  return held_.size() <= most_held_bytes || release();
}

bool LastRunOutput::release() noexcept {  // NOLINT(bugprone-exception-escape): bad_alloc
  mode_ = Mode::released;
  return write_to(Stream::output, std::exchange(held_, {}));
}

}  // namespace underpin
