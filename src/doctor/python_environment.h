#pragma once

#include "environments/builds.h"
#include "environments/checked_packages.h"
#include "machine/machine.h"
#include "model/finding.h"

namespace underpin {

/// The environment of one Python. It is read from its files, and nothing in it is run.
struct PythonEnvironment {
  struct Framework {
    std::string name;
    std::string version;
    std::string variant;  ///< empty if its files do not tell
  };

  fs::path python;
  std::string version;
  std::string kind;  ///< "conda", "venv" or "installation"
  std::size_t packages = 0;
  std::vector<Framework> frameworks = {};
  Findings findings = {};
};

/// The check of a Python's packages. Its slow part needs nothing of the machine.
class PythonCheck {
 public:
  /// An empty `python` means the one on PATH; nothing if that is no CPython 3. For one that is
  /// named, that is an Error.
  static std::optional<PythonCheck> of(const std::string& python, const Environment& environment);

  PythonEnvironment verdict_with(const GpuStack& gpu) const;

 private:
  std::shared_ptr<const CheckedPackages> packages_;
  Findings in_packages_;
  std::optional<Finding> in_pip_;
};

/// Whether a framework is the right build for the GPUs and the driver that are here.
Findings judge_variant(const FrameworkBuild& build, const Inventory& inventory,
                       const GpuStack& gpu);

}  // namespace underpin
