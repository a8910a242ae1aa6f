#pragma once

#include "diagnose/ranking.h"
#include "model/finding.h"

namespace underpin {

/// The finding that the log alone supports, without remedies.
Finding finding_from_log(const Ranking::Entry& entry);

/// Adds the remedies and warnings of the signature and the manual, as far as a look at the machine
/// has not given better ones. `clue` is null for a finding that no line of the log gave.
void add_general_advice(Finding& finding, const Clue* clue);

inline Evidence evidence_of(const LogLine& line) { return {line.text, line.number, line.file}; }

}  // namespace underpin
