#include "audit/functions.h"

#include "audit/pin_commands.h"

namespace underpin {
namespace {

bool matters_to_audit(const CmakeCommand& command) {
  const bool adds_target = command.name == "add_library" || command.name == "add_executable";
  return declares_pin(command) || command.name == "include" || command.name == "add_subdirectory" ||
         command.name == "find_package" ||
         std::ranges::any_of(command.arguments, [&](const CmakeArgument& argument) {
           return argument.is("URL") || argument.is("GIT_REPOSITORY") ||
                  (command.name == "set" && contains_text(argument.text, "://")) ||
                  (adds_target && (argument.is("ALIAS") || argument.is("IMPORTED")));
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

bool has_argument(const CmakeCommand& command, std::string_view word) {
  return std::ranges::any_of(command.arguments,
                             [&](const CmakeArgument& one) { return one.is(word); });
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

}  // namespace

std::size_t end_of_block(CommandSpan commands) {
  const std::string& opening = commands.front().name;
  const std::string closing = "end" + opening;
  std::size_t depth = 0;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    depth += commands[i].name == opening ? 1 : 0;
    if (commands[i].name == closing && --depth == 0) {
      return i;
    }
  }
  return commands.size();
}

ProjectFunctions find_functions(const ProjectFiles& files) {
  std::map<std::string, CmakeFunction> others = all_functions(files);
  std::multimap<std::string, std::string> callers;
  Strings pending;
  for (const auto& [name, function] : others) {
    for (const CmakeCommand& command : function.body) {
      if (others.contains(command.name)) {
        callers.emplace(command.name, name);
      }
    }
    if (std::ranges::any_of(function.body, matters_to_audit)) {
      pending.push_back(name);
    }
  }
  ProjectFunctions functions;
  for (std::size_t i = 0; i < pending.size(); ++i) {
    if (auto function = others.extract(pending[i])) {
      const auto [first, last] = callers.equal_range(pending[i]);
      std::for_each(first, last, [&](const auto& call) { pending.push_back(call.second); });
      functions.followed.insert(std::move(function));
    }
  }
  for (const auto& [name, function] : others) {
    note_assignments(name, function, functions);
  }
  return functions;
}

}  // namespace underpin
