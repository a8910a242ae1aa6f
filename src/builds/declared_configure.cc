#include "base/pattern.h"
#include "builds/declared.h"

namespace underpin {
namespace {

struct MacroCall {
  std::string name;
  Strings arguments;  ///< without their outer brackets

  std::string argument(std::size_t index) const {
    return index < arguments.size() ? std::string(trim(arguments[index])) : "";
  }
};

/// Reads the arguments that `text` starts with, and takes them off it.
Strings take_arguments(std::string_view& text) {
  Strings arguments(1);
  int brackets = 0;
  int parentheses = 0;
  while (!text.empty()) {
    const char letter = text.front();
    text.remove_prefix(1);
    if (letter == '[' ? brackets++ == 0 : letter == ']' && --brackets == 0) {
      continue;
    }
    if (brackets <= 0 &&
        (letter == '(' ? parentheses++ == 0 : letter == ')' && --parentheses == 0)) {
      if (parentheses == 0) {
        break;
      }
    } else if (letter == ',' && brackets <= 0 && parentheses == 1) {
      arguments.emplace_back();
    } else {
      arguments.back() += letter;
    }
  }
  return arguments;
}

/// Those that stand inside no other macro, and in no `if`, `case` or loop of the shell.
std::vector<MacroCall> unconditional_macros(std::string_view text) {
  static const Pattern macro(R"(^[ \t]*([A-Z]\w*_\w+|m4_\w+|ifdef)(?:\(|[ \t]*$))");
  static const Pattern opening(R"((?:^|;)\s*(if|case|for|while)\s)");
  static const Pattern closing(R"((?:^|;)\s*(fi|esac|done)\b)");
  std::vector<MacroCall> calls;
  std::ptrdiff_t depth = 0;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (const Strings name = macro.find_all(line); !name.empty()) {
      text.remove_prefix(line.find(name.front()) + name.front().size());
      MacroCall call{name.front(), text.starts_with('(') ? take_arguments(text) : Strings()};
      if (depth == 0) {
        calls.push_back(std::move(call));
      }
    } else if (!trim(line).starts_with('#') && !trim(line).starts_with("dnl")) {
      depth += std::ssize(opening.find_all(line)) - std::ssize(closing.find_all(line));
    }
    const std::size_t end = text.find('\n');
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  }
  return calls;
}

bool gives_up(const std::string& action) {
  return action.starts_with("AC_MSG_ERROR") || action.starts_with("AC_MSG_FAILURE");
}

Needs required_by(const MacroCall& call) {
  const auto one = [&](Need::Kind kind, std::size_t name, std::size_t on_failure) {
    const std::string names = call.argument(name);
    return gives_up(call.argument(on_failure)) && words(names).size() == 1 ? Needs{{kind, names}}
                                                                           : Needs();
  };
  if (call.name == "PKG_CHECK_MODULES" &&
      (call.argument(3).empty() || gives_up(call.argument(3)))) {
    return pkg_config_modules(call.argument(1));
  }
  if (constexpr std::string_view lead = "AX_BOOST_"; call.name.starts_with(lead)) {
    return call.name == "AX_BOOST_BASE"
               ? Needs{{Need::Kind::header, "boost/version.hpp"}}
               : Needs{{Need::Kind::link_library,
                        "boost_" + lower_case(call.name.substr(lead.size()))}};
  }
  if (call.name == "AC_CHECK_LIB") {
    return one(Need::Kind::link_library, 0, 3);
  }
  if (call.name == "AC_SEARCH_LIBS") {
    return one(Need::Kind::link_library, 1, 3);
  }
  return call.name.starts_with("AC_CHECK_HEADER") ? one(Need::Kind::header, 0, 2) : Needs();
}

/// A release archive has the parsers that are made from such files, and a checkout does not.
bool lacks_generated_source(const fs::path& folder, const std::string& ending) {
  for (const char* place : {"*", "src/*", "lib/*"}) {
    for (const fs::path& file : glob_under(folder, place + ending)) {
      if (glob_under(file.parent_path(), format("*{}*.c*", file.stem())).empty()) {
        return true;
      }
    }
  }
  return false;
}

/// What a script of any make may ask pkg-config for, when an option tells it to.
void add_optional_modules(Declarations& declared, std::string_view script) {
  static const Pattern call(
      R"((?:PKG_CHECK_MODULES\([^,\n]*,|--exists(?: --\w+-errors)?|_pkg_config \w+) *([^\n,;)&|]+))");
  for (const std::string& list : call.find_all(script)) {
    for (const Need& need : pkg_config_modules(list)) {
      declared.push_back({need});
    }
  }
}

}  // namespace

Declarations declared_for_configure(const fs::path& folder) {
  const std::string source = read_build_file(folder / "configure.ac");
  Declarations declared;
  for (const MacroCall& call : unconditional_macros(source)) {
    for (const Need& need : required_by(call)) {
      declared.push_back({need, true});
    }
    if (call.name == "AC_PROG_YACC" && lacks_generated_source(folder, ".y")) {
      declared.push_back({{Need::Kind::program, "bison"}, true});
    } else if (call.name.ends_with("_PROG_LEX") && lacks_generated_source(folder, ".l")) {
      declared.push_back({{Need::Kind::program, "flex"}, true});
    }
  }
  add_optional_modules(declared, source + read_build_file(folder / "configure"));
  return declared;
}

}  // namespace underpin
