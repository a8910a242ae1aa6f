#pragma once

#include <set>

#include "audit/variables.h"

namespace underpin {

using CommandSpan = std::span<const CmakeCommand>;

/// The index of the command that ends the block that `commands` starts with, or their count.
std::size_t end_of_block(CommandSpan commands);

/// A function or macro of the project.
struct CmakeFunction {
  const ProjectFile* file = nullptr;
  const CmakeCommand* head = nullptr;
  CommandSpan body;

  bool is_macro() const { return head->name == "macro"; }
};

struct ProjectFunctions {
  /// Those that can declare a pin or a namespaced target, or read a file, by name in lower case.
  std::map<std::string, CmakeFunction> followed;
  /// The variables that the others assign for their callers.
  std::set<std::string> assigned_by_others;
  /// Those of them that each function assigns even if they have a value.
  std::map<std::string, Strings> overwritten_by;
};

ProjectFunctions find_functions(const ProjectFiles& files);

}  // namespace underpin
