#include "cli/commands.h"
#include "cli/probe_limit.h"
#include "cli/project_layers.h"
#include "doctor/repair.h"
#include "report/findings.h"
#include "report/fix_dialogue.h"
#include "report/machine.h"
#include "report/readiness.h"
#include "report/repairs.h"
#include "snapshot/snapshot_file.h"

namespace underpin {
namespace {

class DoctorCommand : public Command {
 public:
  Usage usage() override {
    return {
        .name = "doctor",
        .summary = "Check this machine before a build",
        .examples = {"underpin doctor", "underpin doctor --for paddle@2.2",
                     "underpin doctor --for . --fix",
                     "underpin doctor --plan --cuda 6.5 --gpu 'GT 620M' --distro ubuntu16.04"},
        .options = {
            {"--for", "Also check a project's prerequisites", &project_, "PROJECT[@VERSION]|DIR"},
            {"--python", "Check this Python's packages, instead of those of the Python on PATH",
             &python_, "EXE"},
            {"--snapshot", "Check the machine in this snapshot instead", &snapshot_, "FILE"},
            {"--fix", "Apply the repairs that do not need root, and check again", &fixes_},
            {"-y,--yes", "With --fix: apply each without asking", &yes_},
            {"--allow-build", "With --fix: build a library from source if no package has it",
             &allow_build_},
            trust_option(trust_),
            {"--plan", "Show which versions are compatible, for a machine that you do not have",
             &plans_},
            {"--cuda", "With --plan: the toolkit", &wish_.cuda, "VERSION"},
            {"--gpu", "With --plan: the GPU's model or architecture", &wish_.gpu, "MODEL"},
            {"--distro", "With --plan: the distribution", &wish_.distribution, "NAME"},
            limit_.option()}};
  }

  int run(const Context& context) override {
    const bool has_wish = !(wish_.cuda + wish_.gpu + wish_.distribution).empty();
    if (plans_ != has_wish) {
      throw Error(plans_ ? "--plan needs one or more of --cuda, --gpu and --distro; for example, "
                           "`underpin doctor --plan --cuda 12.4`"
                         : "--cuda, --gpu and --distro can only be used with --plan");
    }
    if (plans_ && (fixes_ || !project_.empty())) {
      throw Error("--plan is for another machine, so it cannot be used with --for or --fix");
    }
    if (!snapshot_.empty() && (fixes_ || plans_)) {
      throw Error("--snapshot is for another machine, so it cannot be used with --fix or --plan");
    }
    if (!python_.empty() && (plans_ || !snapshot_.empty())) {
      throw Error("--python is for this machine, so it cannot be used with --plan or --snapshot");
    }
    if (!fixes_ && (yes_ || allow_build_ || trust_)) {
      throw Error("--yes, --allow-build and --trust can only be used with --fix");
    }
    const Findings findings = plans_ ? plan(context) : examine(context);
    return has_error(findings) ? exit_failure_found : exit_ok;
  }

 private:
  Findings plan(const Context& context) const {
    const MachinePlan plan = plan_machine(wish_);
    if (context.json) {
      print_json(plan.findings, {{"plan", machine_plan_json(plan)}});
    } else {
      const Console console(Stream::output, context.environment);
      print_machine_plan(console, plan);
      print_checkup(console, plan.findings,
                    plan.findings.empty() ? "these are compatible" : "no error was found");
    }
    return plan.findings;
  }

  Findings examine(const Context& context) const {
    const Prober prober = limit_.prober(context.environment);
    std::optional<ProjectTarget> target;
    if (!project_.empty()) {
      target = find_project_target(project_, context.environment);
    }
    if (!snapshot_.empty()) {
      const Checkup checkup = check_up_snapshot(target, read_snapshot(snapshot_));
      report(context, target, checkup, {});
      return checkup.findings;
    }
    const Console messages(Stream::error, context.environment);
    const Project project = Project::around_here();
    if (!fixes_) {
      const Checkup checkup = check_up({target, python_}, prober);
      report(context, target, checkup, {});
      if (!context.json) {
        print_repair_offer(messages, checkup.findings, is_file(project.repairs_file()));
      }
      return checkup.findings;
    }
    const FixRequest no_command{.reruns = false};
    using Consent = ConsoleFixDialogue::Consent;
    ConsoleFixDialogue dialogue(messages, no_command, yes_ ? Consent::given : Consent::ask);
    const auto [checkup, result] = repair_machine(
        {target, python_},
        {context.environment, project, usable_layers(project, context, trust_), allow_build_},
        prober, dialogue);
    if (!result.plans.empty() || !result.obstacles.empty()) {
      messages.blank_line();
    }
    report(context, target, checkup,
           {{"outcome", fix_outcome_names.of(result.outcome)},
            {"plans", Json::array(result.plans, std::identity())},
            {"obstacles", Json::array(result.obstacles, std::identity())},
            {"repairs", Json::array(result.repairs, layer_json)}});
    print_doctor_repairs(messages, result, is_file(project.repairs_file()));
    return checkup.findings;
  }

  static void report(const Context& context, const std::optional<ProjectTarget>& target,
                     const Checkup& checkup, std::vector<Json::Member> more) {
    if (context.json) {
      more.emplace_back("machine", machine_json(checkup.machine));
      more.emplace_back("environment", checkup.python ? environment_json(*checkup.python) : Json());
      if (target && checkup.project) {
        more.emplace_back("project", project_json(target->profile, *checkup.project));
      }
      print_json(checkup.findings, more);
      return;
    }
    const Console console(Stream::output, context.environment);
    print_machine(console, checkup.machine);
    if (checkup.python) {
      print_environment(console, *checkup.python);
    }
    if (target && checkup.project) {
      print_project(console, target->profile, *checkup.project);
    }
    print_checkup(console, checkup.findings, "no error was found");
  }

  std::string project_;
  std::string python_;
  std::string snapshot_;
  bool fixes_ = false;
  bool yes_ = false;
  bool allow_build_ = false;
  bool trust_ = false;
  bool plans_ = false;
  MachineWish wish_;
  ProbeLimit limit_{60};
};

}  // namespace

std::unique_ptr<Command> make_doctor_command() { return std::make_unique<DoctorCommand>(); }

}  // namespace underpin
