#pragma once

#include <map>

#include "packages/distribution.h"
#include "packages/dnf_repositories.h"
#include "packages/index_cache.h"
#include "system/process.h"

namespace underpin {

/// The machine's own dnf, with its repositories and proxies, but a cache folder of the user's.
/// Solving and downloading need its `download` command, which dnf 4 has as a plug-in.
class DnfSource : public Distribution, private IndexCache {
 public:
  DnfSource(const Environment& environment, const Progress& progress);

  std::optional<PackageMatch> match(const Need& need) override;
  Packages solve(const PackageBuilds& packages) override;
  std::string install_command(const PackageBuilds& packages) const override;
  std::optional<Offer> find(const Need& need) override;
  Listings list(const Need& need, Freshness freshness) override;
  std::string remark_on_no_offer(const Need& need) const override;
  std::string blind_spot(const Need& need) const override;
  void locate(Packages& packages) override;

  /// Checks the package's signature unless its repository is configured not to.
  void download(const Package& package, const fs::path& destination,
                const Heartbeat& heartbeat) override;

 private:
  struct Record {
    Package package;
    std::string repository;
  };

  std::chrono::weeks lifetime() const override { return std::chrono::weeks(gap().empty() ? 1 : 0); }
  Paths fetch_lists() override;
  void read_lists(const Paths& lists, FileIndex::Builder& builder) const override;
  Paths lists_of(std::string_view kind) const;
  Strings repositories_with(const std::string& package) const;
  const Record& record_of(const std::string& file_name);
  void check_signature(const fs::path& archive, const std::string& repository) const;
  Captured dnf(const Strings& arguments, const Heartbeat& heartbeat = {}) const;

  Environment environment_;
  DnfRepositories repositories_;                 ///< as they were when the lists were fetched
  std::map<std::string, Strings> dependencies_;  ///< of each package that has been solved for
  std::map<std::string, Record> records_;        ///< by file name; read on first use
};

}  // namespace underpin
