#pragma once

#include "packages/sources.h"
#include "repair/layer_builder.h"
#include "repair/plan.h"

namespace underpin {

/// Turns the remedies of findings into plans.
class Planner {
 public:
  /// Nothing is built from source unless `may_build`.
  Planner(Environment user_environment, fs::path project_root, PackageSources& sources,
          Progress progress, bool may_build);

  /// The ways to repair the first of `findings` on top of `layers`, least invasive first. One that
  /// extends the project's prefix also takes the packages that the other findings ask for. They
  /// refer to this planner and to both arguments.
  std::vector<PlanMaker> ways_to_repair(const Findings& findings, const Layers& layers);

  /// Has a plan for the first finding supply the files that the others lack, too.
  void add_other_needs(Plan& plan, const Findings& findings, const Layers& layers);

  /// For the user, when none of those ways had a plan or an obstacle: why, and what to do next.
  std::string why_no_plan(const Finding& finding);

  /// For the user, if a build from source could repair `finding` and is not allowed.
  std::optional<std::string> forbidden_build(const Finding& finding) const;

  /// Puts the packages of a layer that was made on another machine into the store. Throws Error.
  void fetch_again(const Layer& layer);

 private:
  using Requests = std::vector<std::pair<const Finding*, UnpackPackage>>;
  enum class Overlay { no, yes };

  static Requests package_requests(const Findings& findings);
  void add_package_ways(const Requests& requests, const Layers& layers,
                        std::vector<PlanMaker>& ways, std::vector<PlanMaker>& last_resorts);

  Plan plan_copy(const Remedy& remedy, const Finding& finding) const;
  Plan plan_adjustment(const Remedy& remedy, const Finding& finding);
  std::optional<Plan> plan_in_prefix(const Requests& requests, const Layers& layers,
                                     Overlay overlay);
  std::optional<Plan> plan_overlay(const Finding& finding, const Layers& layers) const;
  std::optional<Plan> plan_own_prefix(Origin origin, const Need& need, const Finding& finding);
  std::optional<Plan> plan_build(const Need& need, const Finding& finding) const;
  bool may_overlay(const Layers& layers) const;
  LayerBase base(const Layers& layers) const { return {project_root_, user_environment_, layers}; }

  Environment user_environment_;
  fs::path project_root_;
  Progress progress_;
  bool may_build_;
  PackageSources& sources_;
};

}  // namespace underpin
