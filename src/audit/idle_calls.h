#pragma once

#include "audit/functions.h"

namespace underpin {

/// A function is followed as soon as it has an include(), whatever that reads. So a helper that
/// compiles sources would be run for each list of sources, with nothing to show for it:
///
///     function(add_cuda_library target)          It declares no pin, its variables end with it,
///       foreach(source ${ARGN})                  and no file of the project ends in ".depend".
///         set(file "${source}.depend")           Unless the caller gives it a name with "::",
///         include(${file})                       the call is idle.
///       endforeach()
///       add_library(${target} ${ARGN})
///     endfunction()
///
/// This tells such calls from the text of the function, and of all that it calls.
class IdleCalls {
 public:
  IdleCalls(const ProjectFiles& files, const ProjectFunctions& functions)
      : files_(files), functions_(functions) {}

  /// True only if the call can do no more than set cache variables and read files that are not the
  /// project's.
  bool is_idle(const CmakeFunction& function, const Words& given);

 private:
  const ProjectFiles& files_;
  const ProjectFunctions& functions_;
  std::map<const CmakeFunction*, bool> verdicts_;
  std::size_t effort_ = 0;  ///< in words that were looked at
};

}  // namespace underpin
