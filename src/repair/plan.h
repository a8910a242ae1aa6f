#pragma once

#include <functional>
#include <optional>
#include <string>

#include "model/finding.h"
#include "packages/file_index.h"
#include "repair/layer.h"

namespace underpin {

/// A file that a plan takes from a package of the distribution.
struct SuppliedFile {
  Need need;
  PackageBuild package;
};

/// One round of repairs, worked out far enough to ask the user.
struct Plan {
  std::string summary;
  /// What would be fetched: nothing for a copy on this machine, or for packages in the store.
  Packages downloads = {};
  /// What makes the repair unnecessary, since a layer is temporary.
  std::vector<Remedy> permanent_fixes = {};
  /// Each does its fetching and returns a layer to go on top of the given ones. Throws Error.
  std::vector<std::function<Layer(const Layers& below)>> steps = {};
  /// The findings that it answers. It is judged by the first.
  std::vector<const Finding*> findings = {};
  /// It puts something in the place of what the command used, so it may bring failures of its own.
  bool replaces_something = false;
  bool changes_prefix = false;
  std::vector<SuppliedFile> supplies = {};
  bool is_inferred = false;  ///< as the first file that it supplies is

  /// Makes one round of both.
  void add(Plan more) {
    summary += "; " + more.summary;
    downloads.insert(downloads.end(), more.downloads.begin(), more.downloads.end());
    permanent_fixes.insert(permanent_fixes.end(), more.permanent_fixes.begin(),
                           more.permanent_fixes.end());
    steps.insert(steps.end(), more.steps.begin(), more.steps.end());
    findings.insert(findings.end(), more.findings.begin(), more.findings.end());
    supplies.insert(supplies.end(), more.supplies.begin(), more.supplies.end());
    replaces_something = replaces_something || more.replaces_something;
    changes_prefix = changes_prefix || more.changes_prefix;
  }
};

/// Works a plan out, which may need the network. Nothing if this way has none. Throws Error.
using PlanMaker = std::function<std::optional<Plan>()>;

}  // namespace underpin
