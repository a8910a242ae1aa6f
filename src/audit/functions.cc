#include "audit/functions.h"

#include "audit/pin_commands.h"

namespace underpin {
namespace {

bool matters_to_audit(const CmakeCommand& command) {
  return declares_pin(command) || command.name == "include" || command.name == "add_subdirectory" ||
         command.name == "find_package" ||
         std::ranges::any_of(command.arguments, [&](const CmakeArgument& argument) {
           return argument.is("URL") || argument.is("GIT_REPOSITORY") ||
                  (command.name == "set" && contains_text(argument.text, "://")) ||
                  (adds_target(command) && (argument.is("ALIAS") || argument.is("IMPORTED")));
         });
}

std::map<std::string, CmakeFunction> all_functions(const ProjectFiles& files) {
  std::map<std::string, CmakeFunction> functions;
  for (const ProjectFile& file : files.all()) {
    for (CommandSpan rest = file.script.commands; !rest.empty();) {
      const CmakeCommand& head = rest.front();
      const bool defines =
          (head.name == "function" || head.name == "macro") && !head.arguments.empty();
      const std::size_t length = defines ? end_of_block(rest) : 1;
      if (defines) {
        functions.try_emplace(lower_case(head.arguments.front().text),
                              CmakeFunction{&file, &head, rest.subspan(1, length - 1)});
      }
      rest = rest.subspan(length);
    }
  }
  return functions;
}

void note_assignments(const std::string& name, const CmakeFunction& function,
                      ProjectFunctions& functions) {
  for (const CmakeCommand& command : function.body) {
    const bool assigns = command.name == "set" || command.name == "option";
    const bool is_cached = command.name == "option" || has_argument(command, "CACHE");
    const bool is_visible =
        function.is_macro() || is_cached || has_argument(command, "PARENT_SCOPE");
    if (assigns && is_visible && !command.arguments.empty()) {
      const std::string variable(command.arguments.front().text);
      functions.assigned_by_others.insert(variable);
      if (!is_cached || has_argument(command, "FORCE") || has_argument(command, "INTERNAL")) {
        functions.overwritten_by[name].push_back(variable);
      }
    }
  }
}

/// `pending`, and all that call them, directly or not.
std::set<std::string> with_callers(Strings pending,
                                   const std::multimap<std::string, std::string>& callers) {
  std::set<std::string> found;
  for (std::size_t i = 0; i < pending.size(); ++i) {
    if (found.insert(pending[i]).second) {
      const auto [first, last] = callers.equal_range(pending[i]);
      std::for_each(first, last, [&](const auto& call) { pending.push_back(call.second); });
    }
  }
  return found;
}

/// A break() or continue() inside a loop of the macro stays there.
bool leaves_its_caller(const CmakeFunction& function) {
  int loops = 0;
  for (const CmakeCommand& command : function.is_macro() ? function.body : CommandSpan()) {
    const std::string& name = command.name;
    loops += name == "foreach" || name == "while" ? 1 : 0;
    loops -= name == "endforeach" || name == "endwhile" ? 1 : 0;
    if (name == "return" || (loops == 0 && (name == "break" || name == "continue"))) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool has_argument(const CmakeCommand& command, std::string_view word) {
  return std::ranges::any_of(command.arguments,
                             [&](const CmakeArgument& one) { return one.is(word); });
}

bool adds_target(const CmakeCommand& command) {
  const std::string_view name = command.name;
  return name == "add_library" || name == "add_executable";
}

bool links_targets(const CmakeCommand& command) {
  const std::string_view name = command.name;
  return name == "target_link_libraries" || name == "link_libraries";
}

ProjectFunctions find_functions(const ProjectFiles& files) {
  std::map<std::string, CmakeFunction> others = all_functions(files);
  std::multimap<std::string, std::string> callers;
  Strings mattering;
  Strings jumping;
  for (const auto& [name, function] : others) {
    for (const CmakeCommand& command : function.body) {
      if (others.contains(command.name)) {
        callers.emplace(command.name, name);
      }
    }
    if (std::ranges::any_of(function.body, matters_to_audit)) {
      mattering.push_back(name);
    }
    if (leaves_its_caller(function)) {
      jumping.push_back(name);
    }
  }
  ProjectFunctions functions;
  std::set<std::string> followed = with_callers(std::move(mattering), callers);
  std::erase_if(callers, [&](const auto& call) { return !others.at(call.second).is_macro(); });
  for (const std::string& macro : with_callers(std::move(jumping), callers)) {
    functions.jumping.insert(macro);
    followed.insert(macro);
  }
  for (const std::string& name : followed) {
    functions.followed.insert(others.extract(name));
  }
  for (const auto& [name, function] : others) {
    note_assignments(name, function, functions);
  }
  return functions;
}

void bind_parameters(const CmakeFunction& function, const Words& given, Variables& variables) {
  const auto bind_one = [&](std::string_view name, std::size_t from, std::size_t count) {
    const std::span<const Word> rest = std::span(given).subspan(std::min(from, given.size()));
    const std::span<const Word> value = rest.first(std::min(count, rest.size()));
    Choices one(1);
    one.front().words.assign(value.begin(), value.end());
    variables.set(name, std::move(one), /*is_argument=*/true);
  };
  const Arguments parameters = Arguments(function.head->arguments).subspan(1);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    bind_one(parameters[i].text, i, 1);
  }
  for (std::size_t i = 0; i < std::min<std::size_t>(given.size(), 10); ++i) {
    bind_one("ARGV" + std::to_string(i), i, 1);
  }
  bind_one("ARGV", 0, given.size());
  bind_one("ARGN", parameters.size(), given.size());
}

void drop_parameters(const CmakeFunction& macro, Variables::Layer& changes) {
  std::erase_if(changes, [&](const auto& change) {
    const std::string_view name = *change.first;
    return name.starts_with("ARGV") || name == "ARGN" ||
           std::ranges::count(macro.head->arguments, name, &CmakeArgument::text) > 0;
  });
}

}  // namespace underpin
