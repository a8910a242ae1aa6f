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
