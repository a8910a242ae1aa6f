#include "python/choice.h"

#include "base/pattern.h"
#include "loader/script.h"
#include "python/pyenv.h"

namespace underpin {
namespace {

std::optional<fs::path> program_called(const std::string& name, const Environment& environment,
                                       const Root& root) {
  if (contains(name, '/')) {
    return root.is_program(name) ? std::optional<fs::path>(name) : std::nullopt;
  }
  return root.find_program(name, environment);
}

Strings interpreter_words(const fs::path& script, const Root& root) {
  int unreadable = 0;
  const auto line = Shebang::parse(root.map(script, unreadable).bytes()).value_or(Shebang());
  const std::string command = format("{} {}", line.interpreter, line.argument);
  const auto found = words(command);
  return {found.begin(), found.end()};
}

}  // namespace

bool is_python_name(std::string_view word) {
  static const Pattern name(R"((?:^|/)python[\d.]*$)");
  return name.found_in(word);
}

std::optional<fs::path> choose_python(const Strings& command_words, const Environment& environment,
                                      const Root& root) {
  Strings names = command_words;
  for (const std::string& word : command_words) {
    if (const auto script = program_called(word, environment, root)) {
      std::ranges::copy(interpreter_words(*script, root), std::back_inserter(names));
    }
  }
  std::erase_if(names, std::not_fn(is_python_name));
  names.insert(names.end(), {"python3", "python"});
  for (const std::string& name : names) {
    if (const auto program = program_called(name, environment, root)) {
      return behind_pyenv_shim(*program, environment, root).value_or(*program);
    }
  }
  return std::nullopt;
}

bool is_distribution_python(const fs::path& python) {
  return real_path(python.parent_path()) == "/usr/bin" &&
         real_path(python) == real_path("/usr/bin/python3");
}

}  // namespace underpin
