#pragma once

#include "base/json.h"
#include "cluster/survey.h"
#include "report/console.h"

namespace underpin {

/// The nodes that agree, the odd ones, the silent ones, then the findings. Unless `all` is set,
/// long lists are cut short.
void print_survey(const Console& console, const ClusterSurvey& survey, bool all);

std::vector<Json::Member> survey_json(const ClusterSurvey& survey);

}  // namespace underpin
