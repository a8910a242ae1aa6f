#pragma once

#include <optional>
#include <string>
#include <vector>

#include "system/root.h"
#include "why/why.h"

namespace underpin {

/// One target, loaded and not yet judged.
struct LoadAttempt {
  TargetVerdict verdict;
  Process process = {};
  /// The target's own object. For an import there is none, and `roots` are its extension modules.
  std::optional<ObjectId> object = {};
  std::vector<ObjectId> roots = {};
  /// What stops it before the loader has its say.
  std::optional<Finding> obstacle = {};
  /// A note on what was taken on trust.
  std::optional<Finding> assumption = {};
  /// What loads and then does harm; nothing until the process has been inspected.
  std::optional<Findings> hazards = {};

  bool loads() const { return !obstacle && process.loads(); }
};

/// The libraries that the attempt loads or lacks, each with its object if it has one.
std::vector<std::pair<ListedLibrary, std::optional<ObjectId>>> list_libraries(
    const LoadAttempt& attempt, const Root& root);

}  // namespace underpin
