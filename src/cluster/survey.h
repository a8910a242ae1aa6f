#pragma once

#include "cluster/node_groups.h"
#include "verify/check.h"

namespace underpin {

struct SurveyRequest {
  Strings nodes;         ///< sorted
  Strings command;       ///< `doctor`, `why`, `verify` or `snapshot`, and its arguments
  fs::path copy_folder;  ///< on each node, for programs that it cannot see
  fs::path save_folder;  ///< here, for NODE.json; empty to keep no snapshot
  bool runs_mpi_job = false;
};

struct ClusterSurvey {
  NodeGroups nodes;
  std::size_t copies = 0;  ///< how many nodes were sent the executable
  std::optional<Check> mpi_job = {};
};

/// Runs the command on every node that can be reached. The prober's limit is that of one node.
ClusterSurvey survey_cluster(const SurveyRequest& request, Engine& engine, const Prober& prober);

/// Each distinct finding once, with the nodes that have it as its first evidence.
Findings survey_findings(const ClusterSurvey& survey);

}  // namespace underpin
