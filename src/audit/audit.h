#pragma once

#include "audit/online.h"
#include "audit/survey.h"

namespace underpin {

/// It points into the project's files.
struct Audit {
  Survey survey;
  Findings findings;  ///< errors first
  std::string diff;   ///< empty if nothing can be corrected
};

/// `online` is null for an audit that uses no network.
Audit audit_project(const ProjectFiles& files, OnlineChecks* online);

}  // namespace underpin
