#pragma once

#include "diagnose/diagnose.h"
#include "repair/repair_loop.h"

namespace underpin {

/// Judges an attempt by what `command` did before it and with it.
RepairTarget::Verdict compare_runs(const Strings& command, const DiagnosedRun& before,
                                   const DiagnosedRun& after, const RepairTarget::Attempt& attempt);

}  // namespace underpin
