#pragma once

#include <optional>

#include "system/environment.h"
#include "system/root.h"

namespace underpin {

/// Whether a word of a command is a Python, by its name or by its path.
bool is_python_name(std::string_view word);

/// The Python that a command runs: the one that it names, or that the #! line of its script does,
/// or else python3 or python. For a shim of pyenv it is the interpreter behind that. Nothing is
/// run.
std::optional<fs::path> choose_python(const Strings& command_words, const Environment& environment,
                                      const Root& root = {});

/// Whether it is the distribution's default Python itself, and no virtual environment made from it.
bool is_distribution_python(const fs::path& python);

}  // namespace underpin
