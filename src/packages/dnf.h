#pragma once

#include <map>

#include "packages/distribution.h"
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
  void locate(Packages& packages) override;

  /// Checks the package's signature unless its repository is configured not to.
  void download(const Package& package, const fs::path& destination,
                const Heartbeat& heartbeat) override;

 private:
  struct Record {
    Package package;
    std::string repository;
  };

  Paths fetch_lists() override;
  void read_lists(const Paths& lists, FileIndex::Builder& builder) const override;
  const Record& record_of(const std::string& file_name);
  void check_signature(const fs::path& archive, const std::string& repository) const;
  Captured dnf(const Strings& arguments, const Heartbeat& heartbeat = {}) const;

  Environment environment_;
  std::map<std::string, Record> records_;  ///< by file name; read on first use
};

}  // namespace underpin
