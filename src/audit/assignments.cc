#include "audit/assignments.h"

#include <cctype>

#include "base/pattern.h"

namespace underpin {
namespace {

bool assigns_nothing(std::string_view command) {
  constexpr auto starts = std::to_array<std::string_view>(
      {"add_", "target_", "set_", "include", "link_", "message", "install", "mark_as_advanced",
       "enable_", "export", "configure_file", "cmake_policy"});
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return command.starts_with(start); });
}

bool is_identifier(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_';
  });
}

std::optional<std::string> regex_replaced(const std::string& expression, std::string_view by,
                                          std::string_view text) {
  if (contains(by, '\\') || Pattern::mistake_in(expression)) {
    return std::nullopt;
  }
  const Pattern pattern(expression);
  std::string result;
  std::size_t done = 0;
  while (const auto match = pattern.search(text, done, text.size())) {
    if (match->begin == match->end) {
      return std::nullopt;
    }
    result.append(text.substr(done, match->begin - done)).append(by);
    done = match->end;
  }
  return result.append(text.substr(done));
}

/// What string(...) makes of `given`: the mode, and all else but the output variable.
std::optional<std::string> string_result(std::span<const Word> given) {
  constexpr std::size_t most_bytes = 2000;
  const std::string all = text_of_list(given);
  if (given.size() < 2 || all.size() > most_bytes || !is_resolved(all)) {
    return std::nullopt;
  }
  const std::string& mode = given[0].text;
  const auto input = [&](std::size_t from) { return text_of_list(given.subspan(from), ""); };
  if (mode == "TOLOWER") {
    return lower_case(input(1));
  }
  if (mode == "TOUPPER") {
    std::string text = input(1);
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::toupper(c); });
    return text;
  }
  if (mode == "CONCAT") {
    return input(1);
  }
  if (mode == "REPLACE" && given.size() > 3 && !given[1].text.empty()) {
    return replace_all(input(3), given[1].text, given[2].text);
  }
  if (mode == "REGEX" && given.size() > 4 && given[1].text == "REPLACE") {
    return regex_replaced(given[2].text, given[3].text, input(4));
  }
  return std::nullopt;
}

class Assigner {
 public:
  Assigner(const CmakeCommand& command, const ProjectFile& file, Variables& variables)
      : command_(command), arguments_(command.arguments), file_(file), variables_(variables) {}

  void follow() {
    const std::string_view name = command_.name;
    if (name == "set" || name == "unset") {
      follow_set();
    } else if (name == "option") {
      const CmakeArgument off{"OFF"};
      variables_.set_in_cache(
          name_at(0), expand(arguments_.size() > 2 ? arguments_.subspan(2) : Arguments(&off, 1)),
          /*force=*/false);
    } else if (name == "list" && arguments_.size() > 2 && arguments_[0].is("APPEND")) {
      follow_append();
    } else if (name == "return") {
      follow_propagate();
    } else if (name == "cmake_parse_arguments") {
      follow_parse_arguments();
    } else if (name != "string" || !follow_string()) {
      forget_outputs();
    }
  }

 private:
  Choices expand(Arguments arguments) const { return variables_.expand(arguments, file_); }

  std::string name_at(std::size_t index) const {
    return text_of_list(expand(arguments_.subspan(index, 1)).front().words);
  }

  void follow_set() {
    std::vector<CmakeArgument> written(arguments_.begin() + 1, arguments_.end());
    for (CmakeArgument& argument : written) {
      // Quotes around a whole list change nothing here, and without them each word keeps its place.
      if (argument.form == CmakeArgument::Form::quoted && sole_reference(argument.text)) {
        argument.form = CmakeArgument::Form::unquoted;
      }
    }
    const Arguments value = written;
    const auto cache = std::ranges::find_if(value, [](const auto& one) { return one.is("CACHE"); });
    if (cache != value.end() && command_.name == "unset") {
      variables_.forget(name_at(0));  // a normal variable of that name would stay
    } else if (cache != value.end()) {
      const bool force =
          value.back().is("FORCE") || (cache + 1 != value.end() && cache[1].is("INTERNAL"));
      variables_.set_in_cache(name_at(0), expand({value.begin(), cache}), force);
    } else if (!value.empty() && value.back().is("PARENT_SCOPE")) {
      variables_.set_in_parent(name_at(0), expand(value.first(value.size() - 1)));
    } else {
      variables_.set(name_at(0), expand(value));
    }
  }

  void follow_append() {
    const std::string name = name_at(1);
    const std::string reference = format("${{{}}}", name);
    std::vector<CmakeArgument> all(arguments_.begin() + 2, arguments_.end());
    if (variables_.find(name)) {
      all.insert(all.begin(), {reference, command_.line});
    }
    Choices lists = expand(all);
    for (Choice& list : lists) {
      for (Word& word : list.words) {
        if (word.place.text.data() == reference.data()) {
          word.place.text = {};  // it is not in the file
        }
      }
    }
    variables_.set(name, std::move(lists));
  }

  /// return(PROPAGATE NAME...)
  void follow_propagate() {
    const Choices names = expand(arguments_.subspan(1));
    for (const Word& name : names.front().words) {
      const auto variable = variables_.find(name.text);
      variables_.set_in_parent(name.text, variable ? variable->choices : Choices(1));
    }
  }

  bool follow_string() {
    static const std::map<std::string_view, std::size_t> outputs = {
        {"CONCAT", 1}, {"TOLOWER", 2}, {"TOUPPER", 2}, {"REPLACE", 3}, {"REGEX", 4}};
    const auto output = outputs.find(arguments_[0].text);
    if (output == outputs.end() || output->second >= arguments_.size()) {
      return false;
    }
    std::vector<CmakeArgument> given(arguments_.begin(), arguments_.end());
    given.erase(given.begin() + static_cast<std::ptrdiff_t>(output->second));
    Choices results = expand(given);
    for (Choice& result : results) {
      const std::optional<std::string> text = string_result(result.words);
      if (!text) {
        return false;
      }
      result.words = {{*text, {&file_, command_.line}}};
    }
    variables_.set(name_at(output->second), std::move(results));
    return true;
  }

  void follow_parse_arguments() {
    std::vector<CmakeArgument> arguments(arguments_.begin(), arguments_.end());
    const bool reads_argv = arguments.size() > 2 && arguments[0].is("PARSE_ARGV");
    const std::size_t skipped = reads_argv ? parse_number(arguments[1].text).value_or(0) : 0;
    if (reads_argv) {
      arguments.erase(arguments.begin(), arguments.begin() + 2);
    }
    const Choices head =
        expand(Arguments(arguments).first(std::min<std::size_t>(4, arguments.size())));
    if (arguments.size() < 4 || head.front().words.size() != 4) {
      return;
    }
    const auto argv = variables_.find("ARGV");
    const Choices given =
        reads_argv && argv ? argv->choices : expand(Arguments(arguments).subspan(4));
    if (given.size() == 1) {
      const std::span<const Word> all = given.front().words;
      sort_arguments(head.front().words, all.subspan(std::min(skipped, all.size())));
    }
  }

  /// `head` has the prefix, the flags, and the keywords with one value and with many.
  void sort_arguments(const Words& head, std::span<const Word> given) {
    const std::string others = "UNPARSED_ARGUMENTS";
    const std::string keywords = text_of_list(std::span(head).subspan(1)) + ';' + others;
    std::map<std::string, Words, std::less<>> values;
    for (const std::string_view keyword : split(keywords, ";")) {
      values.emplace(keyword, Words());
    }
    values.erase("");
    const auto is_in = [&](std::size_t list, const std::string& keyword) {
      return contains(split(head[list].text, ";"), keyword);
    };
    std::string current = others;
    for (const Word& word : given) {
      if (values.contains(word.text) && is_in(1, word.text)) {
        values[word.text] = {{"TRUE", {&file_, command_.line}}};
        current = others;
      } else if (values.contains(word.text)) {
        current = word.text;
      } else {
        values[current].push_back(word);
        current = is_in(2, current) ? others : current;
      }
    }
    const bool are_all_known = is_resolved(text_of_list(values[others]));
    for (auto& [keyword, value] : values) {
      const std::string name = format("{}_{}", head[0].text, keyword);
      if (value.empty() && !are_all_known) {
        variables_.forget(name);
      } else {
        variables_.set(name, {{{}, std::move(value)}}, /*is_argument=*/true);
      }
    }
  }

  void forget_outputs() {
    constexpr std::array with_mode = {"string", "list", "file", "math", "cmake_path"};
    for (std::size_t i = contains(with_mode, command_.name) ? 1 : 0; i < arguments_.size(); ++i) {
      if (is_identifier(arguments_[i].text)) {
        variables_.forget(arguments_[i].text);
      } else if (i == 1 && command_.name == "string" && arguments_[0].text.ends_with("PEND")) {
        variables_.forget(name_at(i));  // APPEND or PREPEND, to a variable that another names
      }
    }
  }

  const CmakeCommand& command_;
  Arguments arguments_;
  const ProjectFile& file_;
  Variables& variables_;
};

}  // namespace

void follow_assignments(const CmakeCommand& command, const ProjectFile& file,
                        Variables& variables) {
  if (!command.arguments.empty() && !assigns_nothing(command.name)) {
    Assigner(command, file, variables).follow();
  }
}

}  // namespace underpin
