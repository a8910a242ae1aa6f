#include "repair/empty_outputs.h"

#include <array>
#include <chrono>

namespace underpin {
namespace {

constexpr std::size_t most_entries_searched = 50'000;

/// File times come from a clock that lags by up to a tick.
constexpr std::chrono::milliseconds clock_tick(10);

bool is_meant_to_be_empty(const fs::path& file) {
  static const Strings names = {".*",    "*stamp*", "*lock",       "*.log",
                                "*.err", "*.done",  "__init__.py", "py.typed"};
  return matches_any(names, file.filename());
}

}  // namespace

EmptyOutputs::EmptyOutputs(fs::file_time_type run_start) {
  const auto enter = [](const fs::path& folder) {
    return !folder.filename().native().starts_with('.') && folder.parent_path() != "/";
  };
  walk_files(real_path("."), most_entries_searched, enter, [&](const fs::path& file) {
    std::error_code unreadable;
    if (fs::file_size(file, unreadable) == 0 && !is_meant_to_be_empty(file)) {
      const fs::file_time_type written = fs::last_write_time(file, unreadable);
      if (written >= run_start - clock_tick) {
        written_at_.emplace(file, written);
      }
    }
  });
}

Strings EmptyOutputs::untouched() const {
  Strings files;
  for (const auto& [file, written] : written_at_) {
    std::error_code gone;
    if (fs::file_size(file, gone) == 0 && fs::last_write_time(file, gone) == written) {
      files.push_back(short_path(file));
    }
  }
  return files;
}

Strings EmptyOutputs::remove(const std::string& target) const {
  Strings files = untouched();
  std::erase_if(files, [&](const std::string& file) {
    std::error_code stays;
    return target.empty() ||
           !fs::absolute(file).native().ends_with(
               ("/" / fs::path(target)).lexically_normal().native()) ||
           !fs::remove(file, stays);
  });
  return files;
}

}  // namespace underpin
