#include "cli/project_layers.h"

#include "keep/kept_state.h"
#include "repair/trial_record.h"
#include "repair/used_entries.h"
#include "report/keeping.h"
#include "report/repairs.h"
#include "system/overlay.h"

namespace underpin {
namespace {

void require_approval(const Layers& layers, const Project& project, const Context& context,
                      bool trust) {
  Layers foreign = layers;
  std::erase_if(
      foreign, [&](const Layer& layer) { return project.is_approved(layer, context.environment); });
  if (foreign.empty()) {
    return;
  }
  const Console console(Stream::error, context.environment);
  print_foreign_layers(console, project.repairs_file(), foreign);
  if (!trust &&
      !(console.can_ask() && console.confirm("they can make a command load any code; use them?"))) {
    throw Error(
        "these repairs are not approved: pass --trust to approve them, or remove them with "
        "`underpin undo`");
  }
  for (const Layer& layer : foreign) {
    project.approve(layer, context.environment);
  }
}

}  // namespace

Option project_option(std::string& folder) {
  return {"--project", "Use the repairs of the project in this folder", &folder, "DIR"};
}

Project chosen_project(const std::string& folder, const Context& context) {
  if (folder.empty()) {
    return Project::around_here();
  }
  Project project = Project::around(plain_folder(real_path(folder)));
  if (!is_file(project.repairs_file()) &&
      KeepRecord::load(project, context.environment).is_empty()) {
    throw Error(is_folder(folder)
                    ? format("{} has no repairs; run `underpin fix -- COMMAND` there first", folder)
                    : format("{} is not a folder", folder));
  }
  return project;
}

Option trust_option(bool& trust) {
  return {"--trust", "Approve repairs in this project that someone else made", &trust};
}

Progress warning_printer(const Context& context) {
  return [console = Console(Stream::error, context.environment)](const std::string& text) {
    console.line({{"warning", Style::warning}, ": ", text});
  };
}

void recover_build_folders(const Project& project, const Context& context) {
  TrialRecord::recover(project, context.environment, warning_printer(context));
}

Layers approved_layers(const Project& project, const Context& context, bool trust) {
  recover_build_folders(project, context);
  Layers layers = project.layers();
  require_approval(layers, project, context, trust);
  if (!layers.empty()) {
    hold_store_entries(project, context.environment);
  }
  return layers;
}

Layers usable_layers(const Project& project, const Context& context, bool trust) {
  Layers layers = approved_layers(project, context, trust);
  if (KeepRecord kept =
          layers.empty() ? KeepRecord() : KeepRecord::load(project, context.environment);
      !kept.is_empty()) {
    for (const Layer& lost : kept.drop_lost_installs(layers)) {
      print_lost_install(Console(Stream::error, context.environment), lost);
    }
    layers = kept.apply_to(layers);
    refill_cache(layers, project, context.environment);
  }
  std::erase_if(layers, [&](const Layer& layer) {
    if (is_available(layer, context.environment)) {
      return false;
    }
    print_left_out(Console(Stream::error, context.environment), layer);
    return true;
  });
  ready_prefix(layers, project.root(), context.environment);
  const auto needs_overlay = [](const Layer& layer) { return layer.effects.overlays_usr; };
  if (const auto layer = std::ranges::find_if(layers, needs_overlay);
      layer != layers.end() &&
      !can_enter_overlay(prefix_of(*layer, project.root(), context.environment))) {
    print_no_overlay(Console(Stream::error, context.environment), *layer,
                     "this machine does not allow that");
  }
  return layers;
}

}  // namespace underpin
