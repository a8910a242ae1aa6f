#pragma once

#include "model/finding.h"

namespace underpin {

/// Under GitHub Actions, writes the workflow command that shows a finding on the run's page. It
/// goes to standard error, and once only, however often the finding is rendered.
void annotate_for_ci(const Finding& finding);

}  // namespace underpin
