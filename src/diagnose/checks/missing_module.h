#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Says which Python was used, and which others on this machine have the module.
void check_missing_module(Finding& finding, const Clue& clue, const Failure& failure);

/// Goes by the files alone, because a log may name any program as its Python.
bool has_module(const fs::path& python, const std::string& module, const Environment& environment);

/// The Python that CMake has chosen, or else the command's. Empty if there is none.
fs::path python_of_build(const Failure& failure);

}  // namespace underpin
