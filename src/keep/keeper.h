#pragma once

#include "diagnose/diagnose.h"
#include "keep/plan.h"
#include "repair/repair_loop.h"

namespace underpin {

struct KeepResult {
  FixOutcome outcome = FixOutcome::unrepaired;
  Strings obstacles = {};
  std::optional<DiagnosedRun> failed_proof = {};
  /// The built files that start only with the kept variables.
  DependentFiles needing_variables = {};
};

/// Carries the plan out and proves the result. If that fails, all is taken back.
KeepResult keep_repairs(const KeepPlan& plan, const Project& project, Stream child_output,
                        const Progress& progress);

}  // namespace underpin
