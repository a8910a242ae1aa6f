#pragma once

#include <string>
#include <vector>

#include "model/effects.h"
#include "packages/package.h"

namespace underpin {

/// One repair: packages, in the project's prefix or in one of their own, and changes to the
/// environment.
struct Layer {
  std::string id;
  /// The finding that it answers. The code stays text, so that an unknown one loses nothing.
  std::string code;
  std::string subject;
  std::string summary;
  Packages packages = {};
  Effects effects = {};
};

using Layers = std::vector<Layer>;

/// A hash of everything by which the layer acts: its packages and its effects.
std::string effect_hash(const Layer& layer);

/// The packages that the layer was made for, without those that they depend on.
Packages wanted_packages(const Layer& layer);

/// The layer for a machine on which its packages are installed under `prefix`.
Layer with_packages_at(Layer layer, const fs::path& prefix);

bool has_layer(const Layers& layers, const std::string& id);

/// What the project's prefix has with these layers. Of two versions of a package, the later counts.
Packages packages_in_prefix(const Layers& layers);

}  // namespace underpin
