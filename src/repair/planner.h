#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.h"
#include "repair/layer.h"

namespace underpin {

/// One way to repair a finding, worked out far enough to ask the user.
struct Plan {
  std::string summary;
  /// What would be fetched: nothing for a copy on this machine, or for packages in the store.
  Packages downloads;
  /// What makes the repair unnecessary, since a layer is first aid.
  std::vector<Remedy> cure;
  /// Does the fetching and returns the layer, which is not yet recorded. Throws Error.
  std::function<Layer()> carry_out;
  /// It puts something in the place of what the command used, so it may bring failures of its own.
  bool replaces_something = false;
};

/// Works a plan out, which may need the network. Nothing if this way has none. Throws Error.
using PlanMaker = std::function<std::optional<Plan>()>;

class Planner {
 public:
  /// Nothing is built from source unless `may_build`.
  Planner(Environment user_environment, fs::path project_root, Progress progress, bool may_build);

  /// The ways to act on the remedies of `finding`, least invasive first, on top of `environment`.
  /// They refer to this planner and to both arguments.
  std::vector<PlanMaker> ways_to_repair(const Finding& finding, const Environment& environment);

  /// For the user, when none of those ways had a plan or an obstacle.
  std::string why_no_plan(const Finding& finding);

  /// For the user, if a build from source could repair `finding` and is not allowed.
  std::optional<std::string> forbidden_build(const Finding& finding) const;

  /// Puts packages that were chosen on another machine into the store. Throws Error.
  void fetch_again(const Packages& packages);

 private:
  std::optional<Plan> plan_adjustment(const Remedy& remedy, const Finding& finding,
                                      const Environment& environment);
  std::optional<Plan> plan_package(Origin origin, const Need& need, const Finding& finding,
                                   const Environment& environment);
  std::optional<Plan> plan_build(const Need& need, const Finding& finding,
                                 const Environment& environment) const;
  PackageSource& source(Origin origin);

  Environment user_environment_;
  fs::path project_root_;
  Progress progress_;
  bool may_build_;
  std::map<Origin, std::unique_ptr<PackageSource>> sources_;
};

}  // namespace underpin
