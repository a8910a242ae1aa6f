#pragma once

#include <set>

#include "audit/blocks.h"

namespace underpin {

/// A function or macro of the project.
struct CmakeFunction {
  const ProjectFile* file = nullptr;
  const CmakeCommand* head = nullptr;
  CommandSpan body;

  bool is_macro() const { return head->name == "macro"; }
};

struct ProjectFunctions {
  /// Those that can declare a pin or a namespaced target, read a file, or return from their caller,
  /// by name in lower case.
  std::map<std::string, CmakeFunction> followed;
  /// The variables that the others assign for their callers.
  std::set<std::string> assigned_by_others;
  /// Those of them that each function assigns even if they have a value.
  std::map<std::string, Strings> overwritten_by;
  /// The commands that can leave their caller's block: CMake's own, and the macros that use them.
  std::set<std::string> jumping = {"return", "break", "continue"};

  bool may_jump(CommandSpan body) const {
    return std::ranges::any_of(body, [&](const auto& one) { return jumping.contains(one.name); });
  }
};

bool has_argument(const CmakeCommand& command, std::string_view word);

/// Whether the first argument is the name of a new target.
bool adds_target(const CmakeCommand& command);

/// Whether any argument may be the name of a target to link.
bool links_targets(const CmakeCommand& command);

ProjectFunctions find_functions(const ProjectFiles& files);

/// Sets the function's parameters, ARGV and ARGN.
void bind_parameters(const CmakeFunction& function, const Words& given, Variables& variables);

/// A macro's parameters are not among what it assigns for its caller.
void drop_parameters(const CmakeFunction& macro, Variables::Layer& changes);

}  // namespace underpin
