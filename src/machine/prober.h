#pragma once

#include <optional>

#include "system/trial.h"

namespace underpin {

/// Runs the small programs by which the machine is observed, each under a time limit. Threads may
/// share one.
class Prober {
 public:
  enum class Cache { on, off };

  Prober(Environment environment, std::chrono::seconds limit, Cache cache = Cache::on)
      : environment_(std::move(environment)), limit_(limit), cache_(cache) {}

  /// The user's, since a probe must fail where the user's own command would.
  const Environment& environment() const { return environment_; }
  std::chrono::seconds limit() const { return limit_; }

  /// The same with other variables.
  Prober with(Environment environment) const { return {std::move(environment), limit_, cache_}; }

  /// Its messages are in English.
  Trial run(const Strings& arguments, const fs::path& folder = {}) const;

  /// Runs probes/cuda.cc.
  Trial run_cuda_probe(Strings arguments) const;

  /// What `attempt` gives, or gave before under the same `key`. Only a success is remembered, so a
  /// fault that has been corrected is never reported again.
  Trial remember(const std::string& key, const std::function<Trial()>& attempt) const;

  /// Where a probe can write, and run what it has built.
  fs::path scratch_parent() const;

 private:
  Environment environment_;
  std::chrono::seconds limit_;
  Cache cache_;
};

/// The text of a small file of settings; empty if it is absent, unreadable or above 1 MB.
std::string read_settings_file(const fs::path& path);

}  // namespace underpin
