#pragma once

#include <cstdint>
#include <string>

#include "base/url.h"
#include "system/process.h"

namespace underpin {

/// curl has run, and has failed.
class DownloadError : public Error {
 public:
  /// It names the file alone, because the rest of a URL may hold a token.
  DownloadError(const Url& url, std::string curls_reason)
      : Error(format("cannot download {}: {}", url.file_name(), curls_reason)),
        reason(std::move(curls_reason)) {}

  std::string reason;
};

/// Downloads go through the curl program, with the user's proxies and certificates.
/// Both functions throw Error or Interrupted.

void download_file(const std::string& url, const fs::path& file, const Environment& environment,
                   const Heartbeat& heartbeat = {});

/// `length` bytes from `offset` on, or the whole file from a server that ignores ranges.
std::string download_range(const std::string& url, std::uint64_t offset, std::uint64_t length,
                           const Environment& environment);

}  // namespace underpin
