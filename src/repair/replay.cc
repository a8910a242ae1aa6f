#include "repair/replay.h"

#include "repair/activation.h"
#include "repair/build_tree.h"
#include "repair/planner.h"
#include "repair/store.h"

namespace underpin {
namespace {

void require_paths(const Layer& layer, const Project& project) {
  if (!layer.effects.site.empty() && !is_folder(layer.effects.site)) {
    throw Error(
        format("it is a layer over {}, which this machine does not have", layer.effects.site));
  }
  for (const Exposure& exposure : layer.effects.exposures) {
    const bool is_outside_store =
        exposure.base == Exposure::Base::machine || exposure.base == Exposure::Base::project;
    const fs::path folder = project.root() / exposure.path;
    const fs::path path = exposure.only.empty() ? folder : folder / exposure.only.front();
    if (is_outside_store && exposure.mode != Exposure::Mode::remove && !fs::exists(path)) {
      throw Error(format("it uses {}, which this machine does not have", path));
    }
  }
}

}  // namespace

Strings replay_layers(const Layers& layers, const Project& project, const Environment& environment,
                      const Progress& progress, bool may_build) {
  PackageSources sources(environment, progress);
  Planner planner(environment, project.root(), sources, progress, may_build);
  const auto in_use = Store(environment).mark_in_use();
  Strings obstacles;
  for (const Layer& layer : layers) {
    try {
      require_paths(layer, project);
      if (!is_available(layer, environment)) {
        planner.fetch_again(layer);
      }
      if (!layer.effects.extends_prefix) {
        changes_of({layer}, project.root(), environment);
      }
      prepare_build_tree(layer, project, environment);
    } catch (const std::runtime_error& failure) {
      obstacles.push_back(format("repair {}: {}", layer.id, failure.what()));
    }
  }
  if (obstacles.empty()) {
    ready_prefix(layers, project.root(), environment);
  }
  return obstacles;
}

}  // namespace underpin
