#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Lets what the command looked for speak, where its words have not shown the file that it lacks.
///
/// A miss that the error names becomes the first finding. One that only came shortly before the
/// failure is a guess: the finding keeps its cause, and gains a repair that a re-run can prove.
void explain_by_misses(Findings& findings, const Failure& failure);

}  // namespace underpin
