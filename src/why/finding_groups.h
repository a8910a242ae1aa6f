#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "model/finding.h"

namespace underpin {

/// Findings, grouped by cause: a library that a hundred files lack is explained once.
class FindingGroups {
 public:
  /// `explain` is called only for the first `key` of its kind, since it may search the machine.
  /// Findings that turn out to have one code, subject and severity are merged too.
  void record(const std::string& key, const std::string& target,
              const std::function<Finding()>& explain);

  void record(const std::string& target, const Finding& finding);

  /// For a finding that is about a package and no target. Only one with the same summary is
  /// dropped.
  void record_apart(const std::string& target, const Finding& finding);

  void edit(const std::function<void(Finding&)>& change);

  /// Errors first, and otherwise in the order met.
  Findings findings() const;

 private:
  struct Entry {
    Finding finding;
    std::string first_target;
    std::set<std::string> other_targets = {};
  };

  std::vector<Entry> entries_;
  std::map<std::string, std::size_t> by_key_;
  std::map<std::tuple<Cause, std::string, Severity>, std::size_t> by_cause_;
};

}  // namespace underpin
