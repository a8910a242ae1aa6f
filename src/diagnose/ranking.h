#pragma once

#include <functional>
#include <vector>

#include "model/clue.h"
#include "model/finding.h"

namespace underpin {

/// What the clues of a failure come to.
struct Ranking {
  struct Entry {
    Clue clue;
    Finding finding;
    std::vector<Entry> folded = {};  ///< its consequences, and more of its kind
  };

  std::vector<Entry> causes;    ///< the root cause, then those that are independent of it
  std::vector<Clue> left_over;  ///< the work went on after these
};

/// Makes a finding of a clue. It may look at the machine, and find another cause there.
using Check = std::function<Finding(const Clue&)>;

/// Checks each clue that may be a cause, and then ranks it by the cause that the check has found.
///
/// Neither the first nor the last error need be the cause. A clue ranks by how much it says, and
/// above any clue that it would lead to; the order in the log only breaks ties.
Ranking rank_clues(const std::vector<Clue>& clues, const Check& check);

}  // namespace underpin
