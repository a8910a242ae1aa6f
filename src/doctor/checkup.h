#pragma once

#include "doctor/project.h"
#include "doctor/python_environment.h"

namespace underpin {

/// One look at this machine, and the verdict on it.
struct Checkup {
  Machine machine;
  std::optional<ProjectVerdict> project;
  Findings findings;
  std::optional<PythonEnvironment> python = {};
};

/// What is checked beside the machine.
struct CheckupScope {
  std::optional<ProjectTarget> project;
  /// Whose packages are checked; empty for the one on PATH.
  std::optional<std::string> python = {};
};

Checkup check_up(const CheckupScope& scope, const Prober& prober);

}  // namespace underpin
