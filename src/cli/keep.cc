#include "cli/commands.h"
#include "cli/project_layers.h"
#include "cli/wrapped_run.h"
#include "report/keeping.h"

namespace underpin {
namespace {

class KeepCommand : public Command {
 public:
  Usage usage() override {
    return {.name = "keep",
            .summary = "Make this project's repairs permanent, so that they work without underpin",
            .examples = {"underpin keep", "underpin keep -- python3 -c 'import mpi4py.MPI'",
                         "underpin keep --kernel solver"},
            .options = {{"-y,--yes", "Make the changes without asking", &yes_},
                        {"--dry-run", "Show the changes, and make none", &dry_run_},
                        {"--environment",
                         "Set the variables when this virtual or conda environment is activated",
                         &environment_, "DIR"},
                        {"--kernel", "Set the variables in a new Jupyter kernel instead", &kernel_,
                         "NAME"},
                        {"--no-rerun", "Run no command to prove the result", &no_rerun_},
                        project_option(project_),
                        trust_option(trust_)},
            .wrapped_command = &command_,
            .needs_command = false};
  }

  int run(const Context& context) override {
    if (no_rerun_ && !command_.empty()) {
      throw Error("give either --no-rerun or a command, not both");
    }
    const Project project = chosen_project(project_, context);
    const Layers layers = approved_layers(project, context, trust_);
    if (layers.empty()) {
      throw Error("this project has no repairs to keep; `underpin fix -- COMMAND` makes them");
    }
    const KeepPlan plan = plan_keeping({command_, !no_rerun_, environment_, kernel_}, layers,
                                       project, context.environment);
    const Console console(Stream::error, context.environment);
    const KeepReport report(plan, project, console);
    KeepResult result;
    if (!plan.obstacle.empty()) {
      result.obstacles = {plan.obstacle};
    } else if (!plan.changes_something() && command_.empty()) {
      result.outcome = FixOutcome::passes;
    } else if (report.print_plan(); const std::optional<FixOutcome> refusal = ask(console)) {
      result.outcome = *refusal;
    } else {
      result = keep_repairs(plan, project, child_output(context), [&](const std::string& step) {
        console.line({{"  " + step, Style::faint}});
      });
    }
    report.print_result(result);
    if (context.json) {
      report.print_as_json(result);
    }
    if (result.outcome == FixOutcome::interrupted) {
      die_of(stop_signal());
    }
    return result.outcome == FixOutcome::planned || RepairResult{result.outcome}.is_success()
               ? exit_ok
               : exit_failure_found;
  }

 private:
  /// Nothing to go ahead.
  std::optional<FixOutcome> ask(const Console& console) const {
    if (dry_run_) {
      return FixOutcome::planned;
    }
    if (!yes_ && !console.can_ask()) {
      return FixOutcome::unconfirmed;
    }
    return yes_ || console.confirm("make these changes?") ? std::nullopt
                                                          : std::optional(FixOutcome::declined);
  }

  Strings command_;
  std::string environment_;
  std::string kernel_;
  std::string project_;
  bool yes_ = false;
  bool dry_run_ = false;
  bool no_rerun_ = false;
  bool trust_ = false;
};

}  // namespace

std::unique_ptr<Command> make_keep_command() { return std::make_unique<KeepCommand>(); }

}  // namespace underpin
