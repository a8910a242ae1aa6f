#pragma once

#include "model/clue.h"

namespace underpin {

/// Keeps the latest values of each fact, each of them once.
class RecentFacts {
 public:
  static constexpr std::size_t most_values = 256;

  void note(const Pattern::Groups& groups);
  LogFacts finish() &&;

 private:
  LogFacts facts_;  ///< with repeats and old values, which are dropped in bulk
};

}  // namespace underpin
