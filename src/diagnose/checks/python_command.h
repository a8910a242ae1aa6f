#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// What `why --import` finds in the imports of the Python code that the command runs: that of `-c`,
/// of `-m` or of a script. Nothing if the command is no Python, or they cannot be followed.
Findings judge_imports_of_command(const Failure& failure);

/// Offers to take off PYTHONPATH the folders that belong to another release of Python.
void check_python_path(Finding& finding, const Clue& clue, const Failure& failure);

/// For Python.h: names the headers of the Python in use. False if it has none, or if the build
/// names another's.
bool offer_python_headers(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
