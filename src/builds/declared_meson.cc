#include <set>

#include "base/pattern.h"
#include "builds/declared.h"

namespace underpin {
namespace {

/// One for each line, or for several lines that brackets hold together; without comments.
Strings meson_statements(std::string_view text) {
  Strings statements(1);
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\'') {
      const std::string_view quote = text.substr(i).starts_with("'''") ? "'''" : "'";
      std::size_t end = i + quote.size();
      while (end < text.size() && !text.substr(end).starts_with(quote)) {
        end += text[end] == '\\' && quote.size() == 1 ? 2U : 1U;
      }
      statements.back() += quote.size() == 1 ? text.substr(i, end + 1 - i) : "''";
      i = end + quote.size() - 1;
    } else if (text[i] == '#') {
      i = std::min(text.find('\n', i), text.size()) - 1;
    } else if (text[i] == '\n' && depth <= 0) {
      statements.emplace_back();
    } else {
      depth += static_cast<int>(contains_text("([{", {&text[i], 1})) -
               static_cast<int>(contains_text(")]}", {&text[i], 1}));
      statements.back() += text[i] == '\n' ? ' ' : text[i];
    }
  }
  return statements;
}

/// The arguments of a call, from just after its opening bracket.
std::string_view up_to_closing_bracket(std::string_view text) {
  constexpr std::size_t longest_call = 2000;
  std::size_t end = 0;
  for (int depth = 1; end < std::min(text.size(), longest_call) && depth > 0; ++end) {
    depth += static_cast<int>(text[end] == '(') - static_cast<int>(text[end] == ')');
  }
  return text.substr(0, end);
}

class MesonReader {
 public:
  explicit MesonReader(const BuildOptions& options) : options_(options) {}

  void read(const fs::path& folder, bool is_reached) {
    constexpr std::size_t most_files = 500;
    if (seen_.size() == most_files || !seen_.insert(real_path(folder)).second) {
      return;
    }
    std::vector<bool> blocks = {is_reached};
    for (const std::string& statement : meson_statements(read_build_file(folder / "meson.build"))) {
      const std::string_view text = trim(statement);
      const std::string_view first = split(text, " \t(").front();
      if (first == "if" || first == "foreach") {
        blocks.push_back(blocks.back() && is_option_on(trim(text.substr(first.size()))));
      } else if (blocks.size() > 1 && first.starts_with("end") && first == text) {
        blocks.pop_back();
      } else if (first == "else" || first == "elif") {
        blocks.back() = false;
      } else if (first == "subdir_done") {
        blocks.assign(blocks.size(), false);
      } else {
        see_calls(text, folder, blocks.back());
      }
    }
  }

  Declarations declared;

 private:
  bool is_option_on(std::string_view expression) const {
    static const Pattern option(R"(^get_option\(\s*'([\w-]+)'\s*\)(?:\.enabled\(\))?$)");
    const Strings name = option.find_all(expression);
    const auto value = options_.definitions().find(name.empty() ? "" : name.front());
    return value != options_.definitions().end() && means_on(value->second);
  }

  bool is_required(std::string_view arguments) const {
    static const Pattern required(R"(required\s*:\s*((?:get_option\([^)]*\))?[^,)]*))");
    const Strings value = required.find_all(arguments);
    return (value.empty() || trim(value.front()) == "true" || is_option_on(trim(value.front()))) &&
           !contains_text(arguments, "fallback");
  }

  void see_boost(std::string_view text, bool is_sure) {
    static const Pattern list(R"(modules\s*:\s*(\[[^\]]*\]|'\w+'))");
    static const Pattern module(R"('(\w+)')");
    declared.push_back({{Need::Kind::header, "boost/version.hpp"}, is_sure});
    for (const std::string& name : module.find_all(join(list.find_all(text), " "))) {
      declared.push_back({{Need::Kind::link_library, "boost_" + name}, is_sure});
    }
  }

  void see_calls(std::string_view text, const fs::path& folder, bool is_reached) {
    static const Pattern call(
        R"(\b(?P<function>dependency|override_dependency|override_find_program|find_program|find_library|subdir)\s*\(\s*\[?'(?P<name>\w[\w+./-]*)'\s*[,)\]])");
    std::size_t from = 0;
    while (auto match = call.search(text, from, text.size())) {
      from = match->end;
      const std::string& function = match->groups["function"];
      const std::string& name = match->groups["name"];
      const bool is_sure =
          is_reached && !contains(text, '?') &&
          is_required(up_to_closing_bracket(text.substr(text.find('(', match->begin) + 1)));
      if (function.starts_with("override_")) {
        overridden_.push_back(name);
      } else if (contains(overridden_, name)) {
        continue;
      } else if (function == "subdir") {
        read(folder / name, is_sure);
      } else if (name == "boost") {
        see_boost(text, is_sure);
      } else if (function == "find_program") {
        declared.push_back({{Need::Kind::program, name}, is_sure && !is_file(folder / name)});
      } else {
        declared.push_back(
            {{function == "dependency" ? Need::Kind::pkg_config : Need::Kind::link_library, name},
             is_sure});
      }
    }
  }

  const BuildOptions& options_;
  std::set<fs::path> seen_;
  Strings overridden_;
};

}  // namespace

Declarations declared_for_meson(const fs::path& folder, const BuildOptions& options) {
  MesonReader reader(options);
  reader.read(folder, true);
  return std::move(reader.declared);
}

}  // namespace underpin
