#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

namespace underpin {

/// How many threads share a job. A login node has hundreds of cores, and other users.
unsigned worker_count();

/// Calls `work` with each index below `count`, on up to `workers` threads, this one among them.
/// Indexes are handed out in order. If the system refuses a thread, the others do its share.
/// No thread outlives the call, so the caller may fork or enter a namespace afterwards.
///
/// Once a call has thrown, no more begin. The exception of the lowest index is thrown here, which
/// is the one that a plain loop would throw.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                 unsigned workers = worker_count());

/// The same for jobs that differ.
inline void side_by_side(const std::vector<std::function<void()>>& jobs) {
  in_parallel(jobs.size(), [&](std::size_t index) { jobs[index](); });
}

/// What `work` returns for each of `items`, in their order.
template <std::ranges::random_access_range Items, typename Work>
auto map_in_parallel(const Items& items, const Work& work) {
  using Result = std::invoke_result_t<const Work&, std::ranges::range_reference_t<const Items>>;
  std::vector<std::optional<Result>> slots(std::ranges::size(items));
  in_parallel(slots.size(), [&](std::size_t index) { slots[index].emplace(work(items[index])); });
  std::vector<Result> results;
  results.reserve(slots.size());
  for (std::optional<Result>& slot : slots) {
    if (slot) {
      results.push_back(std::move(*slot));
    }
  }
  return results;
}

}  // namespace underpin
