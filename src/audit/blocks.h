#pragma once

#include "audit/variables.h"

namespace underpin {

using CommandSpan = std::span<const CmakeCommand>;

bool opens_block(const CmakeCommand& command);

/// The index of the command that ends the block that `commands` starts with, or their count.
std::size_t end_of_block(CommandSpan commands);

/// A branch of an if(): its command, which is null for an else() that is left out, and its body.
struct IfBranch {
  const CmakeCommand* head = nullptr;
  CommandSpan body = {};
};

/// `block` starts with if() and lacks the endif().
std::vector<IfBranch> branches_of(CommandSpan block);

/// Whether `commands` start with `if(SEEN) return() endif() set(SEEN ON)`. That return() is taken
/// only when the rest has run before, so it hides nothing.
bool starts_with_include_guard(CommandSpan commands);

/// Nothing unless the loop is over a list that is the same in all branches.
std::optional<Words> items_of(const CmakeCommand& loop, const ProjectFile& file,
                              const Variables& variables);

}  // namespace underpin
