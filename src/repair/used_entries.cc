#include "repair/used_entries.h"

#include "repair/activation.h"
#include "repair/store.h"

namespace underpin {

Paths store_paths_of(const Layers& layers, const Project& project, const Environment& environment) {
  const Store store(environment);
  Paths paths;
  for (const Layer& layer : layers) {
    if (!layer.packages.empty()) {
      paths.push_back(prefix_of(layer, project.root(), environment));
    }
    for (const Package& package : layer.effects.extends_prefix ? layer.packages : Packages()) {
      paths.push_back(store.tree_of(package).folder);
    }
    // Asking for views and launchers makes them, which a stranger's layer must not cause.
    if (is_available(layer, environment) && project.is_approved(layer, environment)) {
      for (const VariableChange& change :
           changes_of({layer}, project.root(), environment).variables) {
        paths.push_back(change.path);
      }
    }
  }
  std::erase_if(paths, [&](const fs::path& path) { return !is_within(path, store.root()); });
  return paths;
}

void hold_store_entries(const Project& project, const Environment& environment) {
  try {
    const Store store(environment);
    Strings names;
    for (const fs::path& path : store_paths_of(project.layers(), project, environment)) {
      const fs::path below = path.lexically_relative(store.root());
      if (below.has_parent_path()) {
        append_once(names, (*below.begin() / *std::next(below.begin())).native());
      }
    }
    store.holders().update(project.repairs_file(), [&](Strings& entries) { entries = names; });
  } catch (const std::runtime_error&) {
    return;  // a repair that needs no store must work without one, as on a full disk
  }
}

}  // namespace underpin
