#include "repair/repair_loop.h"

#include <set>

#include "repair/planner.h"
#include "repair/store.h"
#include "repair/trial_record.h"
#include "system/signals.h"

namespace underpin {
namespace {

class RepairLoop {
 public:
  RepairLoop(RepairTarget& target, const RepairSetting& setting, PackageSources& sources,
             RepairDialogue& dialogue)
      : target_(target),
        setting_(setting),
        sources_(sources),
        dialogue_(dialogue),
        layers_(setting.earlier),
        trial_(setting.project, setting.user_environment,
               [this](const std::string& problem) { note_obstacle(problem); }),
        planner_(
            setting.user_environment, setting.project.root(), sources,
            [&dialogue](const std::string& step) { dialogue.show_progress(step); },
            setting.may_build) {
    for (const Layer& layer : layers_) {
      tried_.insert(layer.id);
    }
  }

  RepairResult run() && {
    const SignalGuard guard;
    try {
      target_.start(environment());
      repair_all();
      throw_if_interrupted();
      take_back_unsure_layers();
      result_.repairs = layers_from(setting_.earlier.size());
      setting_.project.record(result_.repairs, setting_.user_environment);
      sum_up_packages();
      result_.outcome = target_.outcome(!result_.repairs.empty());
      if (refusal_ && (result_.repairs.empty() || !result_.is_success())) {
        result_.outcome = *refusal_;
      }
    } catch (const Interrupted&) {
      result_.outcome = FixOutcome::interrupted;
      result_.repairs.clear();
      take_back_from(setting_.earlier.size());
    }
    trial_.end();
    return std::move(result_);
  }

 private:
  void repair_all() {
    try {
      for (Findings open = next_findings(); !open.empty(); open = next_findings()) {
        if (!repair_first_of(open)) {
          given_up_.insert(open.front().summary);
        }
      }
    } catch (const RepairTarget::Stop& stop) {
      note_obstacle(stop.reason);
    }
  }

  Findings next_findings() const {
    Findings open = target_.open_findings();
    std::erase_if(open, [&](const Finding& one) { return given_up_.contains(one.summary); });
    return open;
  }

  bool repair_first_of(const Findings& findings) {
    const Finding& finding = findings.front();
    if (finding.is_repairable() && !setting_.project.can_change()) {
      throw RepairTarget::Stop{format(
          "a repair could not be recorded, because you cannot write to {}; start from a folder "
          "of your own",
          setting_.project.root())};
    }
    const std::size_t obstacles_before = result_.obstacles.size();
    target_.before_planning(finding);
    for (const PlanMaker& make_plan : planner_.ways_to_repair(findings, layers_)) {
      try {
        std::optional<Plan> plan = make_plan();
        if (plan && target_.is_slow()) {
          planner_.add_other_needs(*plan, findings, layers_);
        }
        if (plan && !is_wanted(*plan)) {
          return false;
        }
        if (plan && (!target_.confirm_findings(environment()) || try_plan(*plan))) {
          return true;
        }
      } catch (const std::runtime_error& failure) {  // an Error, or one of the file system
        note_obstacle(failure.what());
      }
    }
    // One note is enough for the findings that only the user can repair.
    if (result_.obstacles.size() == obstacles_before &&
        (finding.is_repairable() || finding.summary == target_.open_findings().front().summary)) {
      note_obstacle(planner_.why_no_plan(finding));
    }
    if (const std::optional<std::string> hint = planner_.forbidden_build(finding)) {
      note_obstacle(*hint);
    }
    return false;
  }

  bool is_wanted(const Plan& plan) {
    target_.before_asking();
    result_.plans.push_back(plan.summary);
    const std::optional<FixOutcome> refusal = dialogue_.refuse(plan);
    if (refusal) {
      refusal_ = refusal;
      for (const Finding* finding : plan.findings) {
        given_up_.insert(finding->summary);
      }
    }
    return !refusal;
  }

  bool try_plan(const Plan& plan) {
    using Kind = RepairTarget::Verdict::Kind;
    const Environment before = environment();
    hold_store(plan);
    const std::size_t first = layers_.size();
    try {
      if (!carry_out(plan)) {
        throw Error("that repair has been made before, and the cause is still there");
      }
      const auto [kind, reason] = target_.judge(
          {plan, environment(), before,
           changes_of(layers_from(first), setting_.project.root(), setting_.user_environment)});
      if (kind == Kind::unsure) {
        first_unsure_ = first_unsure_.value_or(first);
      }
      if (kind != Kind::failed) {
        supplied_by_layer_[first] = plan.supplies;
        return true;
      }
      note_obstacle("that repair did not help, and is undone: " + reason);
    } catch (const std::runtime_error& failure) {
      note_obstacle(failure.what());
    } catch (const RepairTarget::Stop&) {
      take_back_from(first);
      throw;
    }
    take_back_from(first);
    return false;
  }

  void take_back_unsure_layers() {
    const FixOutcome outcome = target_.outcome(true);
    if (first_unsure_ && outcome != FixOutcome::proved && outcome != FixOutcome::applied) {
      note_obstacle(format(
          "the command still fails, and may have lost something that worked before, so this is "
          "undone, with any repair after it: {}; `underpin fix --no-rerun` applies it anyway",
          layers_[*first_unsure_].summary));
      take_back_from(*first_unsure_);
      target_.return_to_last_sure_look();
    }
  }

  void sum_up_packages() {
    PackageBuilds packages;
    for (const auto& [layer, files] : supplied_by_layer_) {
      for (const SuppliedFile& file :
           layer < layers_.size() ? files : std::vector<SuppliedFile>()) {
        if (!contains(packages, file.package)) {
          packages.push_back(file.package);
          result_.supplied.push_back(file);
        }
      }
    }
    if (!packages.empty()) {
      result_.install_command = sources_.distribution().install_command(packages);
    }
  }

  /// False if the first layer, by which the plan is judged, has been tried before.
  bool carry_out(const Plan& plan) {
    for (const auto& step : plan.steps) {
      const Layer layer = step(layers_);
      if (tried_.insert(layer.id).second) {
        layers_.push_back(layer);
        trial_.add(layer);
      } else if (&step == &plan.steps.front()) {
        return false;
      }
    }
    return true;
  }

  void hold_store(const Plan& plan) {
    const Store store(setting_.user_environment);
    if (!store_in_use_) {
      store_in_use_ = store.mark_in_use();
    }
    if (plan.changes_prefix && !prefix_lock_) {
      prefix_lock_ = store.lock_prefix(setting_.project.root(), [&] {
        dialogue_.show_progress("waiting for another fix in this project");
      });
    }
  }

  void take_back_from(std::size_t first) {
    for (; layers_.size() > first; layers_.pop_back()) {
      trial_.take_back(layers_.back());
    }
  }

  Layers layers_from(std::size_t first) const {
    return {layers_.begin() + static_cast<std::ptrdiff_t>(first), layers_.end()};
  }

  Environment environment() const {
    if (prefix_lock_) {
      Store(setting_.user_environment)
          .lay_out(setting_.project.root(), packages_in_prefix(layers_));
    }
    return with_layers(setting_.user_environment, layers_, setting_.project.root());
  }

  void note_obstacle(const std::string& obstacle) {
    if (result_.obstacles.empty() || result_.obstacles.back() != obstacle) {
      dialogue_.show_obstacle(obstacle);
    }
    result_.obstacles.push_back(obstacle);
  }

  RepairTarget& target_;
  const RepairSetting& setting_;
  PackageSources& sources_;
  RepairDialogue& dialogue_;
  Layers layers_;  ///< the earlier ones, and then the new ones
  std::optional<std::size_t> first_unsure_;
  std::map<std::size_t, std::vector<SuppliedFile>> supplied_by_layer_;
  TrialRecord trial_;
  Planner planner_;
  std::set<std::string> tried_;     ///< the ids of layers
  std::set<std::string> given_up_;  ///< the summaries of findings
  std::optional<FixOutcome> refusal_;
  std::unique_ptr<InUseMark> store_in_use_;
  std::optional<FileLock> prefix_lock_;
  RepairResult result_;
};

}  // namespace

RepairResult run_repair_loop(RepairTarget& target, const RepairSetting& setting,
                             PackageSources& sources, RepairDialogue& dialogue) {
  return RepairLoop(target, setting, sources, dialogue).run();
}

}  // namespace underpin
