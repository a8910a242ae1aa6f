#pragma once

#include "packages/apt_releases.h"
#include "packages/index_cache.h"
#include "system/process.h"

namespace underpin {

/// The machine's own apt, with its proxies and keys, but a state folder in the user's cache, so
/// that it needs no root and changes nothing of the system's.
class AptState : public IndexCache {
 public:
  /// With the machine's sources.
  AptState(const Environment& environment, const Progress& progress);

  /// With the sources of an earlier release in their place.
  AptState(const Environment& environment, const Progress& progress, EarlierRelease release);

  /// "Debian 11"; empty for the machine's own sources.
  std::string release_title() const { return release_ ? release_->title : ""; }

  /// The machine's files of sources, by their paths.
  SourceFiles source_files() const;

  /// The packages, and the dependencies that the machine lacks.
  Packages solve(const std::vector<PackageBuild>& packages) const;

  /// Whether the lists, as they are, have this very version.
  bool offers(const Package& package) const;

  void download(const Package& package, const fs::path& folder, const Heartbeat& heartbeat) const;

 private:
  Paths fetch_lists() override;
  void read_lists(const Paths& lists, FileIndex::Builder& index) const override;
  Captured run(const std::string& program, const Strings& arguments,
               const fs::path& working_folder = {}, const Heartbeat& heartbeat = {}) const;

  Environment environment_;
  std::optional<EarlierRelease> release_;
};

}  // namespace underpin
