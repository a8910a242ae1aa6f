#include "keep/needed_packages.h"

#include "packages/sources.h"

namespace underpin {

NeededPackages::NeededPackages(const Layers& layers) {
  for (const Layer& layer : layers) {
    for (const Package& package : wanted_packages(layer)) {
      if (package.origin == Origin::source || package.role == Package::Role::earlier_release) {
        unnamed.push_back(layer);
        break;
      }
      Packages* list = &of_distribution;
      if (package.origin == Origin::pypi) {
        list = &wheels;
      } else if (package.origin == Origin::conda_forge) {
        list = layer.effects.site.empty() ? &of_conda : &of_conda_python;
      }
      std::erase_if(*list, [&](const Package& old) { return old.name == package.name; });
      list->push_back(package);
    }
  }
}

std::string NeededPackages::root_command(const Environment& environment) const {
  PackageSources sources(environment, [](const std::string& /*step*/) {});
  PackageBuilds builds;
  for (const Package& package : of_distribution) {
    if (package.origin == sources.distribution_origin()) {
      builds.push_back(
          {package.name, package.version, package.role != Package::Role::wanted_version});
    }
  }
  return builds.empty() ? "" : sources.distribution().install_command(builds);
}

Strings releases_of(const Packages& packages, std::string_view separator) {
  Strings releases;
  for (const Package& package : packages) {
    releases.push_back(format("{}{}{}", package.name, separator, package.version));
  }
  return releases;
}

}  // namespace underpin
