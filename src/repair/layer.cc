#include "repair/layer.h"

#include "base/toml.h"
#include "repair/repairs_file.h"
#include "system/hash.h"

namespace underpin {

std::string effect_hash(const Layer& layer) {
  // Approvals are stored under this hash, so the text that is hashed must never change.
  std::string effect;
  for (const Package& package : layer.packages) {
    effect += format("package {}\n", toml_quote(package.sha256));
  }
  return sha256(effect + serialise_effects(layer.effects));
}

Packages wanted_packages(const Layer& layer) {
  Packages wanted = layer.packages;
  if (wanted.empty() || !layer.effects.site.empty()) {
    return wanted;
  }
  std::erase_if(wanted, [](const Package& one) { return one.role == Package::Role::dependency; });
  if (!wanted.empty()) {
    return wanted;
  }
  // With no roles noted, only conda's order tells.
  const Package& first = layer.packages.front();
  return first.origin == Origin::conda_forge ? Packages{first} : layer.packages;
}

Layer with_packages_at(Layer layer, const fs::path& prefix) {
  Effects& effects = layer.effects;
  if (!effects.site.empty()) {
    // Python finds what is installed by itself, but the loader may not find a wheel's library.
    std::erase_if(effects.exposures, [&](const Exposure& one) {
      return one.variable != "LD_LIBRARY_PATH" || layer.code != "missing-library";
    });
  }
  for (Exposure& exposure : effects.exposures) {
    if (exposure.base == Exposure::Base::packages) {
      exposure.base = Exposure::Base::machine;
      exposure.path = plain_folder(prefix / exposure.path);
    }
  }
  layer.packages.clear();
  effects.extends_prefix = effects.overlays_usr = false;
  effects.python = effects.site = "";
  return layer;
}

bool has_layer(const Layers& layers, const std::string& id) {
  return std::ranges::find(layers, id, &Layer::id) != layers.end();
}

Packages packages_in_prefix(const Layers& layers) {
  Packages packages;
  for (const Layer& layer : layers) {
    for (const Package& package : layer.effects.extends_prefix ? layer.packages : Packages()) {
      std::erase_if(packages, [&](const Package& old) { return old.name == package.name; });
      packages.push_back(package);
    }
  }
  return packages;
}

}  // namespace underpin
