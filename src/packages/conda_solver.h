#pragma once

#include "packages/conda_settings.h"
#include "packages/package.h"

namespace underpin {

/// The solver has read the channel, and no set of its packages meets the request.
class Unsolvable : public Error {
 public:
  using Error::Error;
};

/// Asks micromamba, mamba or conda what a new environment from conda-forge would hold.
class CondaSolver {
 public:
  /// `state` is a folder for the tool's cache.
  CondaSolver(fs::path tool, Environment environment, fs::path state);

  /// Every package, with a URL that can be fetched. Throws Unsolvable, or another Error if the
  /// channel cannot be read.
  Packages solve(const Strings& specifications) const;

  const CondaSettings& settings() const { return settings_; }

 private:
  Captured run(Strings arguments, const Strings& specifications) const;
  Json whole_record(const Json& linked, const Json& actions) const;
  Package package_of(const Json& record) const;

  fs::path tool_;
  Environment environment_;
  fs::path state_;
  CondaSettings settings_;
};

}  // namespace underpin
