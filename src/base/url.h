#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/format.h"

namespace underpin {

/// The parts of a URL, or of a plain path, which has neither scheme nor host.
struct Url {
  std::string scheme;  ///< in lower case; "ssh" for git's user@host:path
  std::string host;    ///< in lower case, without user and port
  std::string path;    ///< without query and fragment
  std::string shown;   ///< the whole, less the login, the query and any token

  explicit Url(std::string_view text);

  std::string file_name() const { return fs::path(path).filename(); }

  /// The file on this machine that a plain path or a file: URL names.
  std::optional<fs::path> local_file() const;
};

}  // namespace underpin
