#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "system/parallel.h"

namespace underpin {

/// Calls `prepare` with each item on several threads, and `finish` with each item and its result on
/// this one, in order. Results hold files open, so only a batch of them exists at a time.
template <typename Item, typename Prepare, typename Finish>
void prepare_in_parallel(const std::vector<Item>& items, const Prepare& prepare,
                         const Finish& finish) {
  constexpr std::size_t batch_size = 1024;
  for (std::span<const Item> rest = items; !rest.empty();) {
    const std::span<const Item> batch = rest.first(std::min(rest.size(), batch_size));
    auto results = map_in_parallel(batch, prepare);
    for (std::size_t index = 0; index < batch.size(); ++index) {
      finish(batch[index], std::move(results[index]));
    }
    rest = rest.subspan(batch.size());
  }
}

}  // namespace underpin
