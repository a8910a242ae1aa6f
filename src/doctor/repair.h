#pragma once

#include "doctor/checkup.h"
#include "repair/repair_loop.h"

namespace underpin {

struct DoctorRepair {
  Checkup checkup;  ///< with the earlier repairs and the new ones
  RepairResult result;
};

/// The errors and warnings for which a layer can be tried.
Findings repairable_findings(Findings findings);

/// Tries the rootless remedies of each such finding, and keeps a layer only if a new checkup lacks
/// the finding. Throws Interrupted.
DoctorRepair repair_machine(const CheckupScope& scope, const RepairSetting& setting,
                            const Prober& prober, RepairDialogue& dialogue);

}  // namespace underpin
