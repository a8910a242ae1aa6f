#pragma once

#include "packages/sources.h"
#include "python/inventory.h"
#include "repair/layer_builder.h"
#include "repair/plan.h"

namespace underpin {

/// Plans one request for a layer of Python packages. The plan refers to the finding, the remedy
/// and the sources. Throws Error.
std::optional<Plan> plan_python_packages(const Finding& finding, const Remedy& remedy,
                                         const PackageRequest& request, const LayerBase& base,
                                         PackageSources& sources, const Progress& progress);

/// Puts the packages of such a layer into the store, unless they are there.
void fetch_python_layer(const Layer& layer, const Environment& environment, PackageSources& sources,
                        const Progress& progress);

}  // namespace underpin
