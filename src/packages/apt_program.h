#pragma once

#include "packages/apt_releases.h"
#include "system/process.h"

namespace underpin {

/// Runs the machine's own apt, with its proxies and keys, but with a state folder in the user's
/// cache, so that it needs no root and changes nothing of the system's.
class AptProgram {
 public:
  /// `sources` stand in for the machine's, unless there are none.
  AptProgram(const Environment& environment, fs::path state, SourceFiles sources = {});

  /// The machine's files of sources, by their paths.
  SourceFiles machine_sources() const;

  /// The text of dpkg's status file.
  std::string machine_status() const;

  /// Fetches the lists of packages, and those of their files if asked to.
  Captured update(const fs::path& lists, bool with_contents) const;

  /// `command` is apt-get or apt-cache, with its arguments.
  Captured run(const fs::path& lists, Strings command, const fs::path& working_folder = {},
               const Heartbeat& heartbeat = {}) const;

 private:
  Paths configured_paths(const Strings& options) const;

  Environment environment_;
  fs::path state_;
  SourceFiles sources_;
};

/// A URL that apt could not fetch.
struct FailedFetch {
  std::string url;
  std::string reason;
};

std::optional<FailedFetch> failed_fetch(const Captured& apt);

/// apt's first complaint, without the URL, which may hold a password. Empty if it has none.
std::string apt_complaint(const Captured& apt);

}  // namespace underpin
