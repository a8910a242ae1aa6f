#pragma once

#include <unordered_map>

#include "cluster/engine.h"
#include "cluster/node_report.h"
#include "snapshot/differences.h"

namespace underpin {

/// Nodes whose facts are the same.
struct NodeGroup {
  Strings nodes;      ///< sorted
  NodeReport report;  ///< of the first node
  /// From this group, which is `first`, to the largest one.
  Differences differences = {};
};

struct SilentGroup {
  Strings nodes;
  Silence why;
};

struct NodeGroups {
  /// The largest first, then those whose differences from it are likeliest to matter.
  std::vector<NodeGroup> groups;
  std::vector<SilentGroup> silent;

  Strings answered() const;
  std::size_t silent_count() const;

  /// Whether every node answered without an error, and no difference is of more than low risk.
  bool is_healthy() const;
};

/// Groups nodes as their answers come in. It keeps one report for each group, so time is linear in
/// the number of nodes and memory in the number of groups.
class NodeGrouper {
 public:
  void add(const std::string& node, NodeReport report);
  void add(const std::string& node, Silence why);

  NodeGroups finish() &&;

 private:
  std::unordered_map<std::string, NodeGroup> by_fingerprint_;
  std::map<Silence, Strings> silent_;
};

/// Of the files NODE.json in a folder. One that cannot be read counts as a garbled node.
NodeGroups group_snapshots_in(const fs::path& folder);

}  // namespace underpin
