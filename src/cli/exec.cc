#include "cli/commands.h"
#include "cli/project_layers.h"
#include "cli/wrapped_run.h"
#include "repair/activation.h"

namespace underpin {
namespace {

class ExecCommand : public Command {
 public:
  Usage usage() override {
    return {.name = "exec",
            .summary = "Run a command with this project's repairs",
            .examples = {"underpin exec -- python3 demo.py"},
            .options = {trust_option(trust_)},
            .wrapped_command = &command_};
  }

  int run(const Context& context) override {
    const Project project = Project::around_here();
    const Environment repaired =
        with_layers(context.environment, usable_layers(project, context, trust_), project.root());
    if (context.json) {
      return finish_run(
          command_,
          run_and_diagnose(command_, repaired, context.environment, {{child_output(context)}}),
          context);
    }
    const Ending failed{.start_error = replace_process({command_, repaired})};
    return finish_run(
        command_, {{failed}, diagnose({command_, repaired, context.environment, failed})}, context);
  }

 private:
  Strings command_;
  bool trust_ = false;
};

}  // namespace

std::unique_ptr<Command> make_exec_command() { return std::make_unique<ExecCommand>(); }

}  // namespace underpin
