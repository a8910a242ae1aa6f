#pragma once

#include <deque>

#include "packages/apt_state.h"
#include "packages/distribution.h"
#include "packages/ranking.h"

namespace underpin {

/// The machine's apt sources, and for a soname that its release has retired, the releases before.
class AptSource : public Distribution {
 public:
  AptSource(Environment environment, Progress progress);

  std::optional<PackageMatch> match(const Need& need) override;
  Packages solve(const PackageBuilds& packages) override;
  std::vector<Packages> solve_each(const std::vector<PackageBuilds>& requests) override;
  std::string install_command(const PackageBuilds& packages) const override;
  std::optional<Offer> find(const Need& need) override;
  Listings list(const Need& need, Freshness freshness) override;
  std::string remark_on_no_offer(const Need& need) const override;
  std::string blind_spot(const Need& need) const override;
  bool has_lost_source() override { return own_.has_lost_source(); }
  void locate(Packages& packages) override;
  void download(const Package& package, const fs::path& folder,
                const Heartbeat& heartbeat) override;
  std::uint64_t bytes_per_download() const override;
  void download_together(const Packages& packages, const fs::path& folder,
                         const Heartbeat& heartbeat) override;

 private:
  using IndexOf = std::function<const FileIndex&(AptState&)>;

  AptState& state_with(const Need& need, const IndexOf& index_of);
  AptState& state_with(const Package& package);
  std::deque<AptState>& earlier_states();

  Environment environment_;
  Progress progress_;
  AptState own_;
  std::optional<std::deque<AptState>> earlier_;
  std::map<std::string, AptState*> state_by_file_name_;
  std::string earlier_failure_;
};

/// The index that an earlier `fix` has left, if any. It uses no network.
std::optional<FileIndex> known_apt_index(const Environment& environment);

/// The command that installs the package which meets `need`, if that index shows one.
std::optional<std::string> known_apt_install_command(const Need& need,
                                                     const Environment& environment);

/// The command for quoted names. It first fetches the lists where there are none, as in an image.
std::string sudo_apt_install(std::string_view packages);

}  // namespace underpin
