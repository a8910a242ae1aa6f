#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// The installed torch that a build compiles against.
struct TorchBuild {
  fs::path folder;   ///< its Python package
  std::string cuda;  ///< such as "12.4"; empty if it is not built for CUDA
  bool is_for_cmake = false;

  std::string account() const {
    return format("{} is built for CUDA {}", short_path(folder), cuda);
  }
};

/// The one that the output or CMake's cache shows to be in use, if it is built for CUDA.
std::optional<TorchBuild> torch_of_build(const Clue& clue, const Failure& failure);

/// Offers a toolkit of its release, from this machine and then from conda-forge.
void offer_toolkit_of_torch(Finding& finding, const TorchBuild& torch, const Clue& clue,
                            const Failure& failure);

/// For a build that does not find its Python's own torch, a toolkit for that, or a GPU to compile
/// for. False for any other failure.
bool blame_setup_for_torch(Finding& finding, const Clue& clue, const Failure& failure);

}  // namespace underpin
