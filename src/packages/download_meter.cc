#include "packages/download_meter.h"

#include <chrono>

namespace underpin {

std::uint64_t bytes_under(const fs::path& place) {
  std::error_code is_no_file;
  const std::uint64_t size = fs::file_size(place, is_no_file);
  if (!is_no_file) {
    return size;
  }
  std::uint64_t sum = 0;
  for (const std::string& name : list_folder(place)) {
    sum += bytes_under(place / name);
  }
  return sum;
}

Heartbeat download_meter(fs::path place, std::uint64_t size, Progress progress) {
  using std::chrono::steady_clock;
  return [place = std::move(place), size, progress = std::move(progress),
          shown_at = steady_clock::now(), shown = std::uint64_t{0}]() mutable {
    const auto silence = steady_clock::now() - shown_at;
    const std::uint64_t arrived = bytes_under(place);
    const bool has_advanced = arrived > shown + (size / 10);
    if (silence >= std::chrono::seconds(has_advanced ? 2 : 30)) {
      progress(format("  {} of {}", human_size(arrived), human_size(size)));
      shown_at = steady_clock::now();
      shown = arrived;
    }
  };
}

}  // namespace underpin
