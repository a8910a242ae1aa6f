#include "supply/alternatives.h"

#include <cstdlib>
#include <map>

#include "base/pattern.h"

namespace underpin {
namespace {

using ShellVariables = std::map<std::string, std::string>;

/// Without quotes. What cannot be worked out keeps its `$`.
std::string expand_word(std::string_view word, const ShellVariables& variables) {
  static const Pattern variable(R"(\$(?:(?P<name>\w+)|\{(?P<name__1>\w+)\}))");
  constexpr std::size_t longest_path = 4096;
  std::string text;
  std::size_t done = 0;
  while (auto match = variable.search(word, done, word.size())) {
    const auto known = variables.find(match->groups["name"]);
    text += word.substr(done, match->begin - done);
    text += known == variables.end() || text.size() + known->second.size() > longest_path
                ? "$"
                : known->second;
    done = match->end;
  }
  text += word.substr(done);
  std::erase_if(text, [](char letter) { return letter == '"' || letter == '\'' || letter == ';'; });
  return text;
}

bool is_plain_link(const AlternativeGroup::Link& link) {
  static const Pattern plain(R"(^/[\w+./-]+ \w[\w+.-]* /[\w+./-]+$)");
  return plain.found_in(format("{} {} {}", link.path, link.name, link.target));
}

void read_alternatives_call(const Strings& call, std::vector<AlternativeGroup>& groups) {
  AlternativeGroup group;
  for (std::size_t i = 0; i + 3 < call.size(); ++i) {
    const AlternativeGroup::Link link{call[i + 1], call[i + 2], call[i + 3]};
    if (call[i] == "--install" && i + 4 < call.size() && is_plain_link(link)) {
      group = {{link}, std::strtol(call[i + 4].c_str(), nullptr, 10)};
    } else if ((call[i] == "--slave" || call[i] == "--follower") && !group.links.empty() &&
               is_plain_link(link)) {
      group.links.push_back(link);
    }
  }
  if (!group.links.empty()) {
    groups.push_back(std::move(group));
  }
}

}  // namespace

std::vector<AlternativeGroup> alternatives_in(std::string_view script) {
  static const Pattern assignment(R"(^(?P<name>[A-Za-z_]\w*)=(?P<value>\S*)$)");
  const std::string joined = replace_all(script, "\\\n", " ");
  ShellVariables variables;
  std::vector<AlternativeGroup> groups;
  for (const std::string_view line : split(joined, "\n")) {
    if (auto set = assignment.match(trim(line))) {
      variables[(*set)["name"]] = expand_word((*set)["value"], variables);
    } else if (contains_text(line, "alternatives") && !trim(line).starts_with('#')) {
      Strings call;
      for (const std::string_view word : words(line)) {
        call.push_back(expand_word(word, variables));
      }
      read_alternatives_call(call, groups);
    }
  }
  return groups;
}

}  // namespace underpin
