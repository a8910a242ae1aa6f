#include "machine/modulefile.h"

#include <map>

#include "base/pattern.h"

namespace underpin {
namespace {

constexpr std::size_t longest_module_value = 4096;

using ModuleVariables = std::map<std::string, std::string, std::less<>>;

/// Each goes by the expressions that read it, in Lua and in Tcl.
ModuleVariables predefined_variables(const fs::path& full_name, const Environment& environment) {
  ModuleVariables variables = {{"myModuleName()", full_name.parent_path()},
                               {"myModuleVersion()", full_name.filename()},
                               {"myModuleFullName()", full_name}};
  for (const char* name : {"MODULEPATH_ROOT", "LMOD_sys", "LMOD_arch", "HOME", "USER"}) {
    if (const std::optional<std::string> value = environment.get(name)) {
      for (const char* spelling : {"os.getenv(\"@\")", "os.getenv('@')", "env(@)", "::env(@)"}) {
        variables[replace_all(spelling, "@", name)] = *value;
      }
    }
  }
  return variables;
}

/// Of strings, variables, `..` and pathJoin(); empty if it has anything else. A comma outside
/// pathJoin ends the value, and a `)` without its `(`.
std::string lua_value(std::string_view expression, const ModuleVariables& variables) {
  static const Pattern token(
      R"(("[^"]*"|'[^']*'|pathJoin\s*\(|os\.getenv\([^)]*\)|\w+(?:\(\))?|\.\.|--|\S))");
  std::string value;
  int depth = 0;
  for (const std::string& word : token.find_all(expression)) {
    // What follows `or` counts only for a variable that is not set.
    if (word == "--" || word == ";" || (depth == 0 && word == "or") ||
        (depth == 0 && (word == "," || word == ")"))) {
      break;
    }
    if (word.size() > 1 && (word.front() == '"' || word.front() == '\'')) {
      value += word.substr(1, word.size() - 2);
    } else if (word.starts_with("pathJoin")) {
      ++depth;
    } else if (word == ")") {
      --depth;
    } else if (word == ",") {
      value += '/';
    } else if (variables.contains(word) && value.size() < longest_module_value) {
      value += variables.at(word);
    } else if (word != "..") {
      return "";
    }
  }
  return value;
}

/// Of one word with $name and ${name}; empty if it has a command or an unknown variable.
std::string tcl_value(std::string_view expression, const ModuleVariables& variables) {
  static const Pattern first_word(
      R"re(^(?:"(?P<word__1>[^"]*)"|\{(?P<word__2>[^}]*)\}|(?P<word__3>[^\s;]+)))re");
  static const Pattern token(R"((\$(?:::)?env\(\w+\)|\$\{\w+\}|\$\w+|[^$\[]+|.))");
  std::string value;
  for (const std::string& piece :
       token.find_all(first_word.match(expression).value_or(Pattern::Groups())["word"])) {
    const std::string name = replace_all(replace_all(piece.substr(1), "{", ""), "}", "");
    if (piece.starts_with('$') && variables.contains(name) && value.size() < longest_module_value) {
      value += variables.at(name);
    } else if (piece.starts_with('$') || piece == "[") {
      return "";
    } else {
      value += piece;
    }
  }
  return value;
}

void add_module_folders(ModuleFolders& folders, std::string_view value, bool has_modules) {
  folders.has_unread_modules = folders.has_unread_modules || (has_modules && value.empty());
  for (const std::string_view entry : split(value, ":")) {
    if (entry.starts_with('/')) {
      append_once(has_modules ? folders.of_modules : folders.of_software, plain_folder(entry));
    }
  }
}

}  // namespace

ModuleFolders folders_in_modulefile(std::string_view text, const fs::path& full_name,
                                    const Environment& environment) {
  static const Pattern lua_statement(
      R"re(^\s*(?:(?:local\s+)?(?P<name>\w+)\s*=|(?:prepend_path|append_path|setenv|pushenv)\s*[({]\s*["'](?P<variable>\w+)["']\s*,)\s*(?P<value>.+?)[}\s]*$)re");
  static const Pattern tcl_statement(
      R"re(^\s*(?:set\s+(?P<name>\w+)|(?:prepend-path|append-path|setenv)\s+(?:(?:--delim|-d)[ =]\S+\s+)?(?P<variable>\w+)|module\s+(?P<use>use))\s+(?P<value>.+))re");
  const bool is_tcl = contains_text(text.substr(0, text.find('\n')), "#%Module");
  ModuleVariables variables = predefined_variables(full_name, environment);
  ModuleFolders folders;
  for (const std::string_view line : split(text, "\r\n")) {
    auto statement = (is_tcl ? tcl_statement : lua_statement).match(line);
    if (!statement) {
      continue;
    }
    const std::string value = (is_tcl ? tcl_value : lua_value)((*statement)["value"], variables);
    if (const std::string& name = (*statement)["name"]; name.empty()) {
      const bool has_modules =
          (*statement)["variable"] == "MODULEPATH" || !(*statement)["use"].empty();
      add_module_folders(folders, value, has_modules);
    } else if (value.empty()) {
      variables.erase(name);
    } else {
      variables[name] = value;
    }
  }
  return folders;
}

}  // namespace underpin
