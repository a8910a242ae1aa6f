#include "cmake/syntax.h"

#include <array>
#include <cctype>

#include "base/text.h"

namespace underpin {
namespace {

class CmakeReader {
 public:
  explicit CmakeReader(std::string_view text) : rest_(text) {}

  CmakeScript read() {
    CmakeScript script;
    while (skip_blanks_and_comments()) {
      CmakeCommand command{lower_case(take(name_length())), line_, {}};
      take(rest_.find_first_not_of(" \t"));
      if (command.name.empty() || !rest_.starts_with('(')) {
        take(command.name.empty() && !rest_.starts_with('#') ? 1 : 0);
        continue;
      }
      take(1);
      if (!take_arguments(command.arguments)) {
        script.unclosed_line = command.line;
        break;
      }
      script.commands.push_back(std::move(command));
    }
    return script;
  }

 private:
  using Form = CmakeArgument::Form;

  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    line_ += static_cast<std::size_t>(std::ranges::count(taken, '\n'));
    return taken;
  }

  std::size_t name_length() const {
    const auto end = std::ranges::find_if(
        rest_, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    return static_cast<std::size_t>(end - rest_.begin());
  }

  /// The text between [==[ and ]==], if such a bracket comes next.
  std::optional<std::string_view> take_bracket() {
    const std::size_t second = rest_.starts_with('[') ? rest_.find_first_not_of('=', 1) : 0;
    if (second == 0 || second == std::string_view::npos || rest_[second] != '[') {
      return std::nullopt;
    }
    const std::string closing = ']' + std::string(second - 1, '=') + ']';
    take(closing.size());
    const std::string_view content = take(rest_.find(closing));
    take(closing.size());
    return content;
  }

  /// Returns whether anything is left.
  bool skip_blanks_and_comments() {
    while (!rest_.empty() && (is_blank(rest_.front()) || rest_.front() == '#')) {
      if (take(1) == "#" && !take_bracket()) {
        take(rest_.find('\n'));
      }
    }
    return !rest_.empty();
  }

  std::size_t closing_quote(std::size_t opening) const {
    std::size_t at = opening + 1;
    while (at < rest_.size() && rest_[at] != '"') {
      at += rest_[at] == '\\' ? 2 : 1;
    }
    return at;
  }

  /// An unquoted argument may hold a quoted part, as in -DFLAGS="-a -b".
  std::size_t unquoted_length() const {
    std::size_t at = 0;
    while (at < rest_.size() && !is_blank(rest_[at]) && rest_[at] != '(' && rest_[at] != ')' &&
           rest_[at] != '#') {
      at = rest_[at] == '"' ? closing_quote(at) + 1 : at + (rest_[at] == '\\' ? 2 : 1);
    }
    return std::max<std::size_t>(at, 1);
  }

  CmakeArgument take_argument() {
    const std::size_t line = line_;
    if (const auto content = take_bracket()) {
      return {*content, line, Form::bracket};
    }
    if (rest_.starts_with('"')) {
      const std::size_t length = closing_quote(0) - 1;
      return {take(length + 2).substr(1, length), line, Form::quoted};
    }
    return {take(unquoted_length()), line, Form::unquoted};
  }

  bool take_arguments(std::vector<CmakeArgument>& arguments) {
    for (int depth = 1; skip_blanks_and_comments();) {
      const CmakeArgument argument = take_argument();
      depth += static_cast<int>(argument.is("(")) - static_cast<int>(argument.is(")"));
      if (depth == 0) {
        return true;
      }
      arguments.push_back(argument);
    }
    return false;
  }

  std::string_view rest_;
  std::size_t line_ = 1;
};

}  // namespace

CmakeScript read_cmake_script(std::string_view text) { return CmakeReader(text).read(); }

bool is_cmake_false(std::string_view value) {
  constexpr std::array false_words = {"", "0", "off", "no", "false", "n", "ignore", "notfound"};
  const std::string lower = lower_case(value);
  return contains(false_words, lower) || lower.ends_with("-notfound");
}

}  // namespace underpin
