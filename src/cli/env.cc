#include "cli/commands.h"
#include "cli/project_layers.h"
#include "keep/record.h"
#include "repair/install_places.h"
#include "report/exports.h"
#include "report/findings.h"
#include "report/repairs.h"

namespace underpin {
namespace {

enum class ExportFormat { sh, dockerfile, conda, requirements, lmod, direnv };

constexpr auto export_formats =
    make_names<ExportFormat>({{ExportFormat::sh, "sh"},
                              {ExportFormat::dockerfile, "dockerfile"},
                              {ExportFormat::conda, "conda"},
                              {ExportFormat::requirements, "requirements"},
                              {ExportFormat::lmod, "lmod"},
                              {ExportFormat::direnv, "direnv"}});

constexpr const char* export_format_list = "sh, dockerfile, conda, requirements, lmod or direnv";

class EnvCommand : public Command {
 public:
  Usage usage() override {
    return {
        .name = "env",
        .summary = "Print this project's repairs for a shell, Docker, conda, pip, Lmod or direnv",
        .examples = {"eval \"$(underpin env)\"", "underpin env --format dockerfile >>Dockerfile",
                     "underpin env --format conda >environment.yml"},
        .options = {
            {"--format", format("{}; the default is sh", export_format_list), &format_, "FORMAT"},
            project_option(project_),
            trust_option(trust_)}};
  }

  int run(const Context& context) override {
    const std::optional<ExportFormat> wanted = export_formats.parse(format_);
    if (!wanted) {
      throw Error(format("the format is {}, not `{}`", export_format_list, format_));
    }
    const Project project = chosen_project(project_, context);
    const Console console(Stream::error, context.environment);
    recover_build_folders(project, context);
    if (context.json) {
      print_variables(project, context);
    } else if (project.layers().empty()) {
      console.line({"this project has no repairs; `underpin fix -- COMMAND` makes them"});
    } else {
      const ExportFile file = export_as(*wanted, project, context);
      print_data(file.text);
      for (const std::string& note : file.left_out) {
        console.line({{"note", Style::note}, ": ", note});
      }
    }
    return exit_ok;
  }

 private:
  ExportFile export_as(ExportFormat wanted, const Project& project, const Context& context) const {
    const Environment& environment = context.environment;
    switch (wanted) {
      case ExportFormat::dockerfile:
        return dockerfile_export(approved_layers(project, context, trust_));
      case ExportFormat::conda:
        return conda_export(approved_layers(project, context, trust_));
      case ExportFormat::requirements:
        return requirements_export(approved_layers(project, context, trust_));
      case ExportFormat::direnv:
        return direnv_export();
      case ExportFormat::lmod:
      case ExportFormat::sh:
        break;
    }
    const Layers layers = layers_for_variables(project, context);
    if (wanted == ExportFormat::sh) {
      return shell_export(layers, changes_of(layers, project.root(), environment));
    }
    // A modulefile is used for a long time, and the cache may be deleted.
    const bool are_all_kept =
        KeepRecord::load(project, environment).kept_of(layers).size() == layers.size();
    return lmod_export(layers,
                       changes_of(layers, project.root(), environment,
                                  are_all_kept ? StoredIn::kept_folder : StoredIn::cache),
                       environment);
  }

  Layers layers_for_variables(const Project& project, const Context& context) const {
    Layers layers = usable_layers(project, context, trust_);
    for (const Layer& layer : layers) {
      if (layer.effects.overlays_usr) {
        print_no_overlay(Console(Stream::error, context.environment), layer,
                         "variables cannot show them there; use `underpin exec`");
      }
    }
    if (!layers.empty()) {
      note_install_places({}, project, context.environment);
    }
    return layers;
  }

  void print_variables(const Project& project, const Context& context) const {
    const Layers layers = layers_for_variables(project, context);
    const Changes changes = changes_of(layers, project.root(), context.environment);
    const Environment repaired = with_changes(context.environment, changes);
    std::vector<Json::Member> variables;
    for (const VariableChange& change : changes.variables) {
      variables.emplace_back(change.variable, repaired.get(change.variable));
    }
    print_json(
        {}, {{"repairs", Json::array(layers, layer_json)}, {"variables", Json::object(variables)}});
  }

  std::string format_ = "sh";
  std::string project_;
  bool trust_ = false;
};

}  // namespace

std::unique_ptr<Command> make_env_command() { return std::make_unique<EnvCommand>(); }

}  // namespace underpin
