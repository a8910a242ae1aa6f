#include "cli/commands.h"
#include "cli/project_layers.h"
#include "report/exports.h"
#include "report/findings.h"
#include "report/repairs.h"

namespace underpin {
namespace {

class EnvCommand : public Command {
 public:
  Usage usage() override {
    return {
        .name = "env",
        .summary = "Print this project's repairs for a POSIX shell or a Dockerfile",
        .examples = {"eval \"$(underpin env)\"", "underpin env --format dockerfile >>Dockerfile"},
        .options = {{"--format", "sh, which is the default, or dockerfile", &format_, "FORMAT"},
                    trust_option(trust_)}};
  }

  int run(const Context& context) override {
    if (format_ != "sh" && format_ != "dockerfile") {
      throw Error(format("the format is sh or dockerfile, not `{}`", format_));
    }
    const Project project = Project::around_here();
    const Layers layers = usable_layers(project, context, trust_);
    const Changes changes = changes_of(layers, project.root(), context.environment);
    for (const Layer& layer : layers) {
      if (layer.effects.overlays_usr) {
        print_no_overlay(Console(Stream::error, context.environment), layer,
                         "variables cannot do that; use `underpin exec`");
      }
    }
    if (context.json) {
      const Environment repaired = with_changes(context.environment, changes);
      std::vector<Json::Member> variables;
      for (const VariableChange& change : changes.variables) {
        variables.emplace_back(change.variable, repaired.get(change.variable));
      }
      print_json({}, {{"repairs", Json::array(layers, layer_json)},
                      {"variables", Json::object(variables)}});
    } else if (layers.empty()) {
      Console(Stream::error, context.environment).line({"this project has no repairs to use"});
    } else if (format_ == "sh") {
      print_shell_exports(layers, changes);
    } else {
      print_dockerfile(layers, changes);
    }
    return exit_ok;
  }

 private:
  std::string format_ = "sh";
  bool trust_ = false;
};

}  // namespace

std::unique_ptr<Command> make_env_command() { return std::make_unique<EnvCommand>(); }

}  // namespace underpin
