#pragma once

#include <functional>

#include "audit/conditions.h"

namespace underpin {

/// Follows return(), break() and continue(), which may be taken in some branches only.
///
///     if(A)                 The branch that jumps is put aside with its values. The rest of the
///       set(V 1)            file runs on the path NOT A, where V is never 1. At the end of the
///       return()            file the jump lands, and V is 1 if A, and 2 if NOT A.
///     endif()
///     set(V 2)
class Jumps {
 public:
  /// What a jump goes to the end of. A `scope` is a function or a folder, whose own variables end
  /// with it.
  enum class Target { scope, file, loop, round };

  Jumps(Variables& variables, Conditions& conditions)
      : variables_(variables), conditions_(conditions) {}

  /// Runs `body`, and lands the jumps to its end. Both tell whether any branch goes on.
  bool run_to_end(Target target, const std::function<bool()>& body);

  /// False, with nothing done, unless `command` is a jump that has somewhere to land.
  bool take(std::string_view command);

  /// The number of jumps that have not landed yet.
  std::size_t open() const { return open_; }

  /// Goes on with `branches` alone, if more jumps are open now than `open_before` them.
  void join(std::vector<Variables::Branch> branches, const VariableNames& asked,
            std::size_t open_before);

 private:
  struct Landing {
    Target target;
    std::size_t depth = 0;
    std::vector<Variables::Branch> arrivals = {};
  };

  Variables& variables_;
  Conditions& conditions_;
  std::vector<Landing> landings_;
  std::size_t open_ = 0;
};

}  // namespace underpin
