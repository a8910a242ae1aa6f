#pragma once

#include "base/json.h"
#include "keep/hooks.h"
#include "keep/keeper.h"
#include "report/console.h"

namespace underpin {

/// What `keep` says.
class KeepReport {
 public:
  KeepReport(const KeepPlan& plan, const Project& project, const Console& console)
      : plan_(plan), scripts_(project, plan.plain), console_(console) {}

  void print_plan() const;
  void print_result(const KeepResult& result) const;
  void print_as_json(const KeepResult& result) const;

 private:
  struct Step {
    std::string_view verb;
    std::string text;
  };

  std::vector<Step> steps() const;
  Step step_for(const Hook& hook) const;
  void print_how_to_use(const KeepResult& result) const;
  void print_root_command() const;

  const KeepPlan& plan_;
  KeptScripts scripts_;
  Console console_;
};

void print_lost_install(const Console& console, const Layer& layer);

/// `notes` tell what was left as it is.
void print_keep_undone(const Console& console, const Strings& notes);

/// What is left once `keep` is undone.
void print_layers_after_keep(const Console& console, const Layers& layers,
                             const Environment& environment);

}  // namespace underpin
