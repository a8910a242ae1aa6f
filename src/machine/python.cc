#include "machine/python.h"

#include "python/choice.h"
#include "python/installation.h"
#include "system/trial.h"

namespace underpin {
namespace {

/// Warnings may come before the first NUL and after the last.
constexpr const char* self_description =
    "import sys; sys.stdout.write('\\0'.join(['', sys.executable] + sys.path + ['']))";

std::optional<Python> read_from_files(const fs::path& program, const Environment& environment) {
  try {
    const auto installation = PythonInstallation::find(program, environment, Root());
    Python python{installation.program, {real_path(".")}};
    std::ranges::transform(installation.search_path, std::back_inserter(python.module_path),
                           real_path);
    return python;
  } catch (const Error&) {
    return std::nullopt;  // a script, or no CPython 3
  }
}

}  // namespace

Python python_of(const Strings& command_words, const Environment& environment) {
  const std::optional<fs::path> program = choose_python(command_words, environment);
  if (!program) {
    return {};
  }
  if (const auto read =
          command_words.empty() ? read_from_files(*program, environment) : std::nullopt) {
    return *read;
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
