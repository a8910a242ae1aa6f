#include "system/download.h"

namespace underpin {
namespace {

std::string run_curl(const std::string& url, const Strings& options, const Environment& environment,
                     const Heartbeat& heartbeat = {}) {
  Strings arguments = {"curl",
                       "--silent",
                       "--show-error",
                       "--fail",
                       "--location",
                       "--globoff",
                       "--proto",
                       "=http,https,file",
                       "--speed-time",
                       "60",
                       "--url",
                       url,
                       "--netrc-optional",
                       "--connect-timeout",
                       "30"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  Captured curl = capture({arguments, helper_environment(environment)}, heartbeat);
  if (curl.ending.start_error != 0) {
    throw Error("downloads need the curl program, which is not on PATH");
  }
  if (!curl.succeeded()) {
    const std::string reason(trim(curl.errors));
    throw DownloadError(Url(url),
                        reason.empty() ? format("curl exits {}", curl.ending.status()) : reason);
  }
  return std::move(curl.output);
}

}  // namespace

void download_file(const std::string& url, const fs::path& file, const Environment& environment,
                   const Heartbeat& heartbeat) {
  run_curl(url, {"--output", file}, environment, heartbeat);
}

std::string download_range(const std::string& url, std::uint64_t offset, std::uint64_t length,
                           const Environment& environment) {
  return run_curl(url, {"--range", format("{}-{}", offset, offset + length - 1)}, environment);
}

}  // namespace underpin
