#include "cli/commands.h"
#include "cli/project_layers.h"
#include "report/findings.h"
#include "report/repairs.h"

namespace underpin {
namespace {

class ShareCommand : public Command {
 public:
  Usage usage() override {
    return {.name = "share",
            .summary = "Let Git see this project's repairs, so that you can commit them",
            .examples = {"underpin share && git add .underpin"},
            .options = {project_option(project_)}};
  }

  int run(const Context& context) override {
    const Project project = chosen_project(project_, context);
    const Layers layers = project.layers();
    if (layers.empty()) {
      throw Error("this project has no repairs to share; `underpin fix -- COMMAND` makes them");
    }
    project.share();
    const Strings notes = notes_on_own_paths(layers, project.root());
    if (context.json) {
      print_json({}, {{"repairs", Json::array(layers, layer_json)},
                      {"notes", Json::array(notes, std::identity())}});
    } else {
      print_sharing(Console(Stream::output, context.environment), project.repairs_file(), notes);
    }
    return exit_ok;
  }

 private:
  std::string project_;
};

}  // namespace

std::unique_ptr<Command> make_share_command() { return std::make_unique<ShareCommand>(); }

}  // namespace underpin
