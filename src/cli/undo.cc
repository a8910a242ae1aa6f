#include "cli/commands.h"
#include "cli/project_layers.h"
#include "cli/wrapped_run.h"
#include "keep/kept_state.h"
#include "repair/activation.h"
#include "repair/built_files.h"
#include "repair/trial_record.h"
#include "repair/used_entries.h"
#include "report/findings.h"
#include "report/keeping.h"
#include "report/repairs.h"
#include "report/store.h"

namespace underpin {
namespace {

class UndoCommand : public Command {
 public:
  Usage usage() override {
    return {.name = "undo",
            .summary = "Undo the latest repair or `keep`, the repairs named, or all",
            .examples = {"underpin undo", "underpin undo 3f9a01c2", "underpin undo --all"},
            .options = {{"ID", "Repairs to remove, as `fix` and `env` show them", &ids_},
                        {"--all", "Undo `keep`, and remove every repair", &all_},
                        project_option(project_)}};
  }

  int run(const Context& context) override {
    if (all_ && !ids_.empty()) {
      throw Error("give either --all or the repairs to remove, not both");
    }
    const Project project = chosen_project(project_, context);
    recover_build_folders(project, context);
    Layers removed = choose(project.layers());
    const Console console(Stream::output, context.environment);
    const bool was_kept = take_back_keep(removed, project, context);
    if (was_kept && !all_) {
      removed.clear();
    }
    const Paths built_files = files_that_need(removed, project, context.environment);
    if (!context.json) {
      print_files_to_rebuild(console, built_files);
    }
    if (!removed.empty()) {
      remove(removed, project, context);
    }
    if (context.json) {
      print_json({}, {{"removed", Json::array(removed, layer_json)},
                      {"built_files", paths_json(built_files)},
                      {"was_kept", was_kept}});
      return exit_ok;
    }
    if (!was_kept || !removed.empty()) {
      print_removal(console, removed, variables_with(removed, project, context.environment));
    } else {
      print_layers_after_keep(console, project.layers(), context.environment);
    }
    return exit_ok;
  }

 private:
  /// False if the layers that are to go were made after the last `keep`, or if there was none.
  bool take_back_keep(const Layers& removed, const Project& project, const Context& context) const {
    const KeepRecord record = KeepRecord::load(project, context.environment);
    const Layers kept = record.kept_of(removed);
    if (!ids_.empty() && !kept.empty()) {
      throw Error(
          format("repair {} is kept; run `underpin undo` with no ID until that is undone, and then "
                 "remove it",
                 kept.front().id));
    }
    const bool is_latest = all_ || record.is_unfinished || kept.size() == removed.size();
    if (record.is_empty() || !ids_.empty() || !is_latest) {
      return false;
    }
    const Console messages(Stream::error, context.environment);
    const SignalGuard guard;
    Layers approved = project.layers();
    std::erase_if(approved, [&](const Layer& layer) {
      return !project.is_approved(layer, context.environment);
    });
    const Strings notes =
        KeptState(project, without_stored_paths(context.environment, project.root()),
                  child_output(context),
                  [&](const std::string& step) { messages.line({{"  " + step, Style::faint}}); })
            .return_to({}, approved);
    print_keep_undone(context.json ? messages : Console(Stream::output, context.environment),
                      notes);
    return true;
  }

  static void remove(const Layers& removed, const Project& project, const Context& context) {
    Layers used = removed;
    std::erase_if(
        used, [&](const Layer& layer) { return !project.is_approved(layer, context.environment); });
    TrialRecord record(project, context.environment, warning_printer(context));
    if (!used.empty()) {
      record.expect_removal(used);
    }
    project.change([&](Layers& layers) {
      std::erase_if(layers, [&](const Layer& layer) { return has_layer(removed, layer.id); });
    });
    record.end();
    hold_store_entries(project, context.environment);
  }

  static Paths files_that_need(const Layers& removed, const Project& project,
                               const Environment& environment) {
    try {
      Layers layers = project.layers();
      std::erase_if(layers, [&](const Layer& layer) { return !is_available(layer, environment); });
      // Of a layer that is not approved here, as after a move, only the packages count.
      for (Layer& layer : layers) {
        if (!project.is_approved(layer, environment)) {
          layer.effects = {.extends_prefix = layer.effects.extends_prefix};
        }
      }
      return files_loading_from(removed, layers, project, environment);
    } catch (const std::runtime_error&) {
      return {};  // nothing was built with a layer that cannot be put to use
    }
  }

  /// The variables in which an earlier `eval "$(underpin env)"` has left `layers`.
  static Strings variables_with(const Layers& layers, const Project& project,
                                const Environment& environment) {
    Strings variables;
    try {
      for (const VariableChange& change :
           changes_of(layers, project.root(), environment).variables) {
        if (change.mode != Exposure::Mode::remove &&
            contains(environment.path_list(change.variable), change.path)) {
          append_once(variables, change.variable);
        }
      }
    } catch (const std::runtime_error&) {
      return {};  // a layer that cannot be put to use is in no shell
    }
    return variables;
  }

  Layers choose(Layers layers) const {
    for (const std::string& id : ids_) {
      if (!has_layer(layers, id)) {
        Strings known;
        std::ranges::transform(layers, std::back_inserter(known), &Layer::id);
        throw Error(format("this project has no repair `{}`; it has {}", id,
                           known.empty() ? "none" : join(known, ", ")));
      }
    }
    if (!ids_.empty()) {
      std::erase_if(layers, [&](const Layer& layer) { return !contains(ids_, layer.id); });
    } else if (!all_ && !layers.empty()) {
      layers.erase(layers.begin(), layers.end() - 1);
    }
    return layers;
  }

  Strings ids_;
  std::string project_;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_undo_command() { return std::make_unique<UndoCommand>(); }

}  // namespace underpin
