#include "audit/blocks.h"

#include "audit/conditions.h"

namespace underpin {

bool opens_block(const CmakeCommand& command) {
  const std::string_view name = command.name;
  return name == "if" || name == "foreach" || name == "while" || name == "function" ||
         name == "macro";
}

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

std::vector<IfBranch> branches_of(CommandSpan block) {
  std::vector<IfBranch> branches;
  std::size_t depth = 0;
  for (std::size_t i = 0; i < block.size(); ++i) {
    const std::string_view name = block[i].name;
    if (i == 0 || (depth == 0 && (name == "elseif" || name == "else"))) {
      branches.push_back({&block[i], block.subspan(i + 1, 0)});
      continue;
    }
    depth += name == "if" ? 1 : 0;
    depth -= name == "endif" ? 1 : 0;
    branches.back().body = {branches.back().body.data(), branches.back().body.size() + 1};
  }
  branches.emplace_back();
  return branches;
}

bool starts_with_include_guard(CommandSpan commands) {
  constexpr std::array<std::string_view, 4> names = {"if", "return", "endif", "set"};
  return commands.size() >= names.size() &&
         std::ranges::equal(commands.first(names.size()), names, {}, &CmakeCommand::name) &&
         !commands[3].arguments.empty() &&
         contains(names_in(commands[0].arguments), commands[3].arguments.front().text);
}

std::optional<Words> items_of(const CmakeCommand& loop, const ProjectFile& file,
                              const Variables& variables) {
  const Choices lists = variables.expand(loop.arguments, file);
  if (loop.name != "foreach" || lists.size() > 1 || lists.front().words.size() < 2) {
    return std::nullopt;
  }
  const std::span<const Word> given = std::span(lists.front().words).subspan(1);
  if (given.front().text != "IN") {
    return given.front().text == "RANGE" ? std::nullopt
                                         : std::optional(Words(given.begin(), given.end()));
  }
  if (given.size() > 1 && given[1].text == "ITEMS") {
    return Words(given.begin() + 2, given.end());
  }
  const auto list =
      given.size() == 3 && given[1].text == "LISTS" ? variables.find(given[2].text) : nullptr;
  return list && list->choices.size() == 1 ? std::optional(list->choices.front().words)
                                           : std::nullopt;
}

}  // namespace underpin
