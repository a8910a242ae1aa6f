#pragma once

#include "model/need.h"

namespace underpin {

/// A file that a command looked for and did not find. It is a fact, but not yet a need: a sound
/// configure step misses dozens of things that it does not want.
struct Miss {
  Need need;
  /// The program or script that looked. For a module it is the Python that was asked.
  std::string program;
  std::size_t folders = 0;  ///< how many it tried; 0 if that is not known
  /// How many programs the command started after it.
  std::size_t steps_before_end = 0;
  std::string variable = {};  ///< in which CMake keeps the result

  bool is_for(const Need& other) const {
    return need.kind == other.kind && need.name == other.name;
  }
};

/// One probe of a configure script starts about five programs.
inline constexpr std::size_t steps_near_the_end = 30;

/// In the order of the run.
using Misses = std::vector<Miss>;

}  // namespace underpin
