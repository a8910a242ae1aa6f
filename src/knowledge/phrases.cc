#include "knowledge/phrases.h"

#include <array>

#include "base/log_lines.h"

namespace underpin {
namespace {

/// Translators differ in their quotation marks and in the space around those and colons.
std::string expression_for_translation(std::string_view text, const std::string& argument) {
  std::string expression = expression_for_text(text);
  for (const std::string_view quoted : {"' %s '", "'%s'", "`%s'", "\"%s\""}) {
    expression = replace_all(expression, quoted, R"(['"`] ?%s ?['"])");
  }
  return replace_all(replace_all(expression, " : ", " ?: "), "%s", argument);
}

}  // namespace

void Phrases::read(const TomlTable& file) {
  for (const TomlTable& phrase : file.tables("phrase")) {
    phrase.allow_only({"name", "texts", "argument", "pattern", "source"});
    try {
      const std::string argument = expand(phrase.text_or("argument", ""));
      Strings forms;
      for (const std::string& text : phrase.texts("texts")) {
        forms.push_back(expression_for_translation(text, argument));
      }
      expressions_[phrase.text("name")] =
          format("(?:{})", forms.empty() ? expand(phrase.text("pattern")) : join(forms, "|"));
    } catch (const std::invalid_argument& failure) {
      throw phrase.error("pattern", failure.what());
    }
  }
}

std::string Phrases::expand(std::string_view expression) const {
  std::string expanded;
  for (std::size_t open = 0; (open = expression.find("<<")) != std::string_view::npos;) {
    const std::size_t close = expression.find(">>", open);
    const std::string_view name = expression.substr(open + 2, close - open - 2);
    const auto phrase = expressions_.find(name);
    if (close == std::string_view::npos || phrase == expressions_.end()) {
      throw std::invalid_argument(format("no phrase is called <<{}>>", name));
    }
    expanded.append(expression.substr(0, open)).append(phrase->second);
    expression.remove_prefix(close + 2);
  }
  return expanded.append(expression);
}

std::string expression_for_text(std::string_view text) {
  std::string plain;
  normalise_line(text, plain);
  std::string expression;
  for (const char byte : plain) {
    if (contains(std::string_view(R"(\^$.|?*+()[]{}<)"), byte)) {
      expression += '\\';
    }
    expression += byte;
  }
  return expression;
}

std::string expression_for_flat_text(std::string_view expression) {
  std::string flat = "(?m)";
  bool is_in_class = false;
  int groups = 0;
  flat.reserve(2 * expression.size());
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const std::string_view rest = expression.substr(i);
    if (!contains(std::array{' ', '(', '\\', '[', ']'}, rest.front())) {
      flat += rest.front();
      continue;
    }
    std::size_t length = 1;
    if (rest.front() == ' ' && !is_in_class) {
      flat += "[ \\n]";
      continue;
    }
    if (rest.starts_with("(?P<") && !is_in_class && contains(rest, '>')) {
      flat += format("{}__{}>", rest.substr(0, rest.find('>')), ++groups);
      i += rest.find('>');
      continue;
    }
    if (rest.front() == '\\') {
      length = 2;
    } else if (rest.front() == '[' || rest.front() == ']') {
      is_in_class = rest.front() == '[';
    }
    flat += rest.substr(0, length);
    i += length - 1;
  }
  return flat;
}

}  // namespace underpin
