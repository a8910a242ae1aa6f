#pragma once

#include "packages/conda_answer.h"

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

 private:
  struct Release {
    Packages closure;  ///< the package itself comes first
    Strings paths;
  };

  CondaAnswer answer_to(const Need& need, Freshness freshness);
  CondaAnswer ask(const Need& need);
  const Release& newest_release(const std::string& name, const std::string& versions);
  fs::path answer_file(const Need& need) const;
  Packages solve(const Strings& specifications) const;
  Strings file_list(const Package& package) const;

  Environment environment_;
  Progress progress_;
  fs::path state_;
  std::map<std::string, Release> releases_;  ///< by specification
};

/// With the solver that is here, or else micromamba.
std::string conda_install_command(const std::string& specification, const Environment& environment);

}  // namespace underpin
