#include "cluster/node_groups.h"

#include "snapshot/snapshot_file.h"
#include "system/hash.h"

namespace underpin {
namespace {

std::string fingerprint_of(const Facts& facts) {
  std::string text;
  for (const Fact& fact : facts) {
    text += topic_names.of(fact.topic);
    for (const std::string* part : {&fact.name, &fact.value, &fact.detail}) {
      text.append(1, '\0').append(*part);
    }
    text += '\0';
  }
  return sha256(text);
}

int top_weight(const NodeGroup& group) {
  return group.differences.empty() ? 0 : group.differences.front().weight;
}

}  // namespace

Strings NodeGroups::answered() const {
  Strings nodes;
  for (const NodeGroup& group : groups) {
    nodes.insert(nodes.end(), group.nodes.begin(), group.nodes.end());
  }
  std::ranges::sort(nodes);
  return nodes;
}

std::size_t NodeGroups::silent_count() const {
  std::size_t count = 0;
  for (const SilentGroup& group : silent) {
    count += group.nodes.size();
  }
  return count;
}

bool NodeGroups::is_healthy() const {
  return silent.empty() && std::ranges::none_of(groups, [](const NodeGroup& group) {
           return has_error(group.report.findings) || any_matters(group.differences);
         });
}

void NodeGrouper::add(const std::string& node, NodeReport report) {
  if (!report.refusal.empty()) {
    add(node,
        Silence{report.timed_out ? Silence::Kind::hung : Silence::Kind::failed, report.refusal});
    return;
  }
  // The first name stays in front, so that the result does not depend on who answers first.
  NodeGroup& group = by_fingerprint_[fingerprint_of(report.facts)];
  group.nodes.push_back(node);
  if (group.nodes.size() == 1 || node < group.nodes.front()) {
    std::swap(group.nodes.front(), group.nodes.back());
    group.report = {std::move(report.facts), std::move(report.findings)};
  }
}

void NodeGrouper::add(const std::string& node, Silence why) {
  silent_[std::move(why)].push_back(node);
}

NodeGroups NodeGrouper::finish() && {
  NodeGroups result;
  for (auto& [why, nodes] : silent_) {
    std::ranges::sort(nodes);
    result.silent.push_back({std::move(nodes), why});
  }
  std::vector<NodeGroup>& groups = result.groups;
  for (auto& [fingerprint, group] : by_fingerprint_) {
    std::ranges::sort(group.nodes);
    groups.push_back(std::move(group));
  }
  if (groups.empty()) {
    return result;
  }
  // Of two groups of one size, the healthy one is the better yardstick.
  std::ranges::sort(groups, {}, [](const NodeGroup& group) {
    return std::tuple(-std::ssize(group.nodes), has_error(group.report.findings),
                      std::string_view(group.nodes.front()));
  });
  for (auto odd = groups.begin() + 1; odd != groups.end(); ++odd) {
    odd->differences = compare_facts(odd->report.facts, groups.front().report.facts);
  }
  std::ranges::stable_sort(groups.begin() + 1, groups.end(), std::greater(), top_weight);
  return result;
}

NodeGroups group_snapshots_in(const fs::path& folder) {
  const Paths files = glob_under(folder, "*.json");
  if (files.empty()) {
    throw Error(format(
        "{} {}", folder,
        is_folder(folder)
            ? "has no file NODE.json; create them with `underpin cluster --save DIR -- snapshot`"
            : "is not a folder"));
  }
  NodeGrouper grouper;
  for (const fs::path& file : files) {
    try {
      grouper.add(file.stem(), report_of(read_snapshot(file)));
    } catch (const Error& unreadable) {
      grouper.add(file.stem(), Silence{Silence::Kind::garbled,
                                       replace_all(unreadable.what(), file.native(), "its file")});
    }
  }
  return std::move(grouper).finish();
}

}  // namespace underpin
