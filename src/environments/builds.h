#pragma once

#include "knowledge/python_packages.h"
#include "python/inventory.h"

namespace underpin {

/// An installed framework, and what it was built for.
struct FrameworkBuild {
  const BuildSigns* signs = nullptr;
  const PackageRecord* package = nullptr;
  std::string cuda = {};
  std::string rocm = {};
  fs::path kernels = {};  ///< empty if no such library is known or here

  /// "CUDA 12.4", "ROCm 6.2" or "CPU"; empty if its files do not tell.
  std::string variant() const;

  bool is_for_cpu_alone() const { return variant() == "CPU"; }

  /// Where upstream keeps the packages of this variant.
  std::string index() const;

  /// "torch 2.5.1 (CUDA 12.4)".
  std::string title() const;
};

/// What the framework in this folder, such as SITE/torch, says of itself. It has no `package`.
std::optional<FrameworkBuild> build_in_folder(const fs::path& folder);

std::vector<FrameworkBuild> framework_builds(const Inventory& inventory);

/// Whether much is built against the package, so that a repair changes it last of all.
bool is_foundation(const PackageRecord& package);

}  // namespace underpin
