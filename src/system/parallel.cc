#include "system/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

#include "system/resources.h"

namespace underpin {

unsigned worker_count() {
  constexpr unsigned most_workers = 4;
  constexpr unsigned processes_of_busy_workers = 64;
  // Each thread reserves about 70 MB of addresses, and may start a compiler that must not fail for
  // want of a process.
  const bool is_tight =
      address_space_limit().soft || !has_room_for_processes(processes_of_busy_workers);
  return is_tight ? 1 : std::min(usable_cpus(), most_workers);
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                 unsigned workers) {
  std::atomic<std::size_t> next = 0;
  std::mutex failure_lock;
  std::exception_ptr failure;
  std::size_t failed_index = count;
  const auto take_turns = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        next = count;
        const std::scoped_lock held(failure_lock);
        if (index < failed_index) {
          failed_index = index;
          failure = std::current_exception();
        }
      }
    }
  };

  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(workers, count)) {
    try {
      helpers.emplace_back(take_turns);
    } catch (const std::system_error&) {
      break;
    }
  }
  take_turns();
  helpers.clear();
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace underpin
