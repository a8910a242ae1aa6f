#pragma once

#include <memory>

#include "knowledge/providers.h"
#include "packages/conda_answer.h"
#include "packages/conda_solver.h"

namespace underpin {

/// conda-forge. micromamba, mamba or conda, whichever is there, only solves: underpin fetches and
/// unpacks the packages itself, so that no link script runs and no environment is registered.
class CondaSource : public PackageSource {
 public:
  CondaSource(const Environment& environment, Progress progress);

  /// Goes back through a package's release series until one has the file.
  std::optional<Offer> find(const Need& need) override;
  Listings list(const Need& need, Freshness freshness) override;
  void locate(Packages& packages) override;
  void download(const Package& package, const fs::path& folder,
                const Heartbeat& heartbeat) override;

  /// All that a new environment with these would hold. Throws Unsolvable, or another Error.
  Packages solve(const Strings& specifications);

 private:
  struct Release {
    Packages closure;  ///< the package itself comes first
    Strings paths;
  };

  CondaAnswer answer_to(const Need& need, Freshness freshness);
  CondaAnswer ask(const Need& need);
  const Release& newest_release(const Provider& provider, const std::string& versions);
  fs::path answer_file(const Need& need) const;

  const CondaSolver* solver();
  Connection connection_to(const Package& package) const;
  Strings file_list(const Package& package) const;

  Environment environment_;
  Progress progress_;
  fs::path state_;
  std::unique_ptr<CondaSolver> solver_;  ///< made when it is first asked
  std::map<Strings, Release> releases_;  ///< by request
};

/// With the solver that is here, or else micromamba. It names conda-forge unless the user
/// `has_channel`.
std::string conda_install_command(const Strings& specifications, const Environment& environment,
                                  bool has_channel = false);

}  // namespace underpin
