#include "cli/commands.h"
#include "cli/project_layers.h"
#include "cli/wrapped_run.h"
#include "repair/activation.h"
#include "repair/install_places.h"

namespace underpin {
namespace {

class ExecCommand : public Command {
 public:
  Usage usage() override {
    return {.name = "exec",
            .summary = "Run a command with this project's repairs",
            .examples = {"underpin exec -- python3 demo.py",
                         "underpin exec --project ~/work/solver -- ./train"},
            .options = {project_option(project_), trust_option(trust_)},
            .wrapped_command = &command_};
  }

  int run(const Context& context) override {
    const Project project = chosen_project(project_, context);
    const Layers layers = usable_layers(project, context, trust_);
    const Environment repaired = with_layers(context.environment, layers, project.root());
    if (!layers.empty()) {
      note_install_places(command_, project, context.environment);
    }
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
  std::string project_;
  bool trust_ = false;
};

}  // namespace

std::unique_ptr<Command> make_exec_command() { return std::make_unique<ExecCommand>(); }

}  // namespace underpin
