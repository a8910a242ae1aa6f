#include "machine/python.h"

#include "base/pattern.h"
#include "loader/script.h"
#include "system/mapped_file.h"
#include "system/trial.h"

namespace underpin {
namespace {

/// Warnings may come before the first NUL and after the last.
constexpr const char* self_description =
    "import sys; sys.stdout.write('\\0'.join(['', sys.executable] + sys.path + ['']))";

std::optional<fs::path> first_python(const Strings& names, const Environment& environment) {
  static const Pattern python_name(R"((?:^|/)python[\d.]*$)");
  for (const std::string& name : names) {
    if (auto program = python_name.found_in(name) ? environment.find_program(name) : std::nullopt) {
      return program;
    }
  }
  return std::nullopt;
}

Strings interpreter_words(const fs::path& script) {
  int unreadable = 0;
  const auto line = Shebang::parse(MappedFile(script, unreadable).bytes()).value_or(Shebang());
  const std::string command = format("{} {}", line.interpreter, line.argument);
  const auto found = words(command);
  return {found.begin(), found.end()};
}

}  // namespace

Python python_of(const Strings& command_words, const Environment& environment) {
  Strings names = command_words;
  for (const std::string& word : command_words) {
    if (const auto script = environment.find_program(word)) {
      std::ranges::copy(interpreter_words(*script), std::back_inserter(names));
    }
  }
  names.insert(names.end(), {"python3", "python"});
  const std::optional<fs::path> program = first_python(names, environment);
  if (!program) {
    return {};
  }
  const Trial answer = run_trial({{*program, "-c", self_description}, environment}, time_to_answer);
  const auto fields = split(answer.output, std::string_view("\0", 1));
  if (!answer.succeeded() || fields.size() < 3 || !is_program(fields[1])) {
    return {};
  }
  Python python{fields[1], {}};
  for (auto field = fields.begin() + 2; field != fields.end() - 1; ++field) {
    python.module_path.push_back(real_path(field->empty() ? "." : *field));
  }
  return python;
}

}  // namespace underpin
