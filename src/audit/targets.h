#pragma once

#include "audit/survey.h"
#include "model/finding.h"

namespace underpin {

/// The targets of the project's own namespaces that are linked and that no branch defines, or that
/// plain `cmake` links and does not define.
Findings judge_targets(const Survey& survey, const ProjectFiles& files);

}  // namespace underpin
