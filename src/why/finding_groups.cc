#include "why/finding_groups.h"

namespace underpin {

void FindingGroups::record(const std::string& key, const std::string& target,
                           const std::function<Finding()>& explain) {
  auto known = by_key_.find(key);
  if (known == by_key_.end()) {
    Finding finding = explain();
    const auto [same, is_new] =
        by_cause_.try_emplace({finding.cause, finding.subject, finding.severity}, entries_.size());
    if (is_new) {
      entries_.push_back({std::move(finding), target});
    }
    known = by_key_.emplace(key, same->second).first;
  }
  if (Entry& entry = entries_[known->second]; target != entry.first_target) {
    entry.other_targets.insert(target);
  }
}

void FindingGroups::record(const std::string& target, const Finding& finding) {
  record(finding.summary + std::string(severity_names.of(finding.severity)), target,
         [&] { return finding; });
}

void FindingGroups::record_apart(const std::string& target, const Finding& finding) {
  const std::string key = finding.summary + std::string(severity_names.of(finding.severity));
  if (by_key_.try_emplace(key, entries_.size()).second) {
    entries_.push_back({finding, target});
  }
}

void FindingGroups::edit(const std::function<void(Finding&)>& change) {
  for (Entry& entry : entries_) {
    change(entry.finding);
  }
}

Findings FindingGroups::findings() const {
  constexpr std::size_t most_targets_named = 3;
  Findings all;
  for (const Entry& entry : entries_) {
    all.push_back(entry.finding);
    if (!entry.other_targets.empty()) {
      const Strings others(entry.other_targets.begin(), entry.other_targets.end());
      all.back().observe("the same is true for " + join_first(others, most_targets_named));
    }
  }
  sort_by_severity(all);
  return all;
}

}  // namespace underpin
