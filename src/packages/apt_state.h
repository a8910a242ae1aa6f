#pragma once

#include "packages/apt_program.h"
#include "packages/index_cache.h"

namespace underpin {

/// The lists of one set of apt's sources, and what apt makes of them.
class AptState : public IndexCache {
 public:
  /// With the machine's sources.
  AptState(const Environment& environment, const Progress& progress);

  /// With the sources of an earlier release in their place.
  AptState(const Environment& environment, const Progress& progress, const EarlierRelease& release);

  /// "Debian 11"; empty for the machine's own sources.
  const std::string& release_title() const { return release_title_; }

  SourceFiles machine_sources() const { return apt_.machine_sources(); }

  using IndexCache::gap;

  /// Brings the lists of packages up to date, because a mirror drops old versions. Large lists of
  /// files are fetched only when they have outlived their time, or a source is new.
  const FileIndex& index_for_repair();

  /// The packages, and the dependencies that the machine lacks.
  Packages solve(const std::vector<PackageBuild>& packages) const;

  /// Whether the lists, as they are, have this very version.
  bool offers(const Package& package) const;

  /// A source that refuses the download is left out of solve() from then on.
  void download(const Package& package, const fs::path& folder, const Heartbeat& heartbeat);

  /// Leaves in `folder` the archives that arrive whole.
  void download_together(const Packages& packages, const fs::path& folder,
                         const Heartbeat& heartbeat) const;

  /// True once after each such refusal.
  bool has_lost_source() { return std::exchange(has_lost_source_, false); }

 private:
  std::chrono::weeks lifetime() const override;
  Paths fetch_lists() override;
  void read_lists(const Paths& lists, FileIndex::Builder& index) const override;
  bool has_large_contents() const;
  bool update_package_lists();
  void leave_out_source_of(const std::string& url);
  Captured run_on_tidy_machine(Strings command) const;

  std::string release_title_;
  AptProgram apt_;
  fs::path lists_ = folder() / "lists";  ///< those that apt solves with
  Paths refused_lists_;
  bool has_lost_source_ = false;
};

}  // namespace underpin
