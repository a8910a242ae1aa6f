#pragma once

#include "environments/builds.h"
#include "environments/faults.h"

namespace underpin {

/// Tells whether a package's binaries were built for another release or variant of a framework.
using FitCheck = std::function<std::optional<PackageFault>(const PackageRecord&)>;

/// It refers to `inventory`. It finds nothing for a framework that no extension links to.
FitCheck check_against(const FrameworkBuild& build, const Inventory& inventory);

}  // namespace underpin
