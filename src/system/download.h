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

/// How a package manager is set up to reach a server. What is empty is left to the environment.
struct Connection {
  std::string proxy = {};
  std::string proxy_login = {};  ///< USER:PASSWORD, unless `proxy` has them
  fs::path authorities = {};     ///< a file or a folder of certificates
  fs::path client_certificate = {};
  fs::path client_key = {};
  bool checks_certificate = true;
};

/// Downloads go through the curl program, with the user's proxies and certificates. No URL is put
/// on its command line, which every user can read. Both functions throw Error or Interrupted.

void download_file(const std::string& url, const fs::path& file, const Environment& environment,
                   const Heartbeat& heartbeat = {}, const Connection& connection = {});

/// `length` bytes from `offset` on, or the whole file from a server that ignores ranges.
std::string download_range(const std::string& url, std::uint64_t offset, std::uint64_t length,
                           const Environment& environment, const Connection& connection = {});

}  // namespace underpin
