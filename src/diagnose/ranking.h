#pragma once

#include <vector>

#include "model/clue.h"

namespace underpin {

/// What the clues of a log come to.
struct Ranking {
  struct Entry {
    Clue clue;
    std::vector<Clue> folded = {};  ///< its consequences, and more of its kind
  };

  std::vector<Entry> causes;    ///< the root cause, then those that are independent of it
  std::vector<Clue> left_over;  ///< the work went on after these
};

/// Neither the first nor the last error need be the cause. A clue ranks by how much it says, and
/// above any clue that it would lead to; the order in the log only breaks ties.
Ranking rank_clues(const std::vector<Clue>& clues);

}  // namespace underpin
