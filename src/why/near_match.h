#pragma once

#include <optional>
#include <string>

#include "loader/process.h"

namespace underpin {

/// What a process defines instead of a symbol that it lacks.
struct NearMatch {
  /// The one way in which the two differ, the most telling first.
  enum class Difference {
    version,
    string_abi,  ///< std::string against std::__cxx11::basic_string
    linkage,     ///< C++ against extern "C"
    signature,
  };

  Difference difference;
  ObjectId provider = 0;
  std::string symbol;
  std::string version;
};

/// This reads the name of every export of every object but `user`.
std::optional<NearMatch> find_near_match(const Process& process, ObjectId user,
                                         const UndefinedSymbol& wanted);

}  // namespace underpin
