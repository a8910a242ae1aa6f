#include "system/download.h"

namespace underpin {
namespace {

/// A line of curl's configuration; none for an empty value.
std::string curl_setting(std::string_view name, std::string value) {
  for (const auto& [plain, escaped] :
       {std::pair("\\", "\\\\"), {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}}) {
    value = replace_all(value, plain, escaped);
  }
  return value.empty() ? "" : format("{} = \"{}\"\n", name, value);
}

std::string curl_configuration(const std::string& url, const Connection& connection) {
  return curl_setting("url", url) + curl_setting("proxy", connection.proxy) +
         curl_setting("proxy-user", connection.proxy_login) +
         curl_setting(is_folder(connection.authorities) ? "capath" : "cacert",
                      connection.authorities) +
         curl_setting("cert", connection.client_certificate) +
         curl_setting("key", connection.client_key) +
         (connection.checks_certificate ? "" : "insecure\n");
}

/// curl quotes a proxy's address that it cannot read, with the password.
std::string curl_complaint(const Captured& curl) {
  std::string text(trim(curl.errors));
  const std::size_t first_quote = text.find('\'');
  if (const std::size_t at = text.rfind('@'); at != std::string::npos && first_quote < at) {
    text.erase(first_quote + 1, at - first_quote);
  }
  return text.empty() ? format("curl exits with status {}", curl.ending.status()) : text;
}

std::string run_curl(const std::string& url, const Strings& options, const Environment& environment,
                     const Connection& connection, const Heartbeat& heartbeat = {}) {
  Strings arguments = {"curl",    "--silent",         "--show-error",
                       "--fail",  "--location",       "--globoff",
                       "--proto", "=http,https,file", "--speed-time",
                       "60",      "--netrc-optional", "--connect-timeout",
                       "30",      "--config",         "-"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  Captured curl = capture({arguments, helper_environment(environment)}, heartbeat,
                          curl_configuration(url, connection));
  if (curl.ending.start_error != 0) {
    throw Error("downloads need the curl program, which is not on PATH");
  }
  if (!curl.succeeded()) {
    throw DownloadError(Url(url), curl_complaint(curl));
  }
  return std::move(curl.output);
}

}  // namespace

void download_file(const std::string& url, const fs::path& file, const Environment& environment,
                   const Heartbeat& heartbeat, const Connection& connection) {
  run_curl(url, {"--output", file}, environment, connection, heartbeat);
}

std::string download_range(const std::string& url, std::uint64_t offset, std::uint64_t length,
                           const Environment& environment, const Connection& connection) {
  return run_curl(url, {"--range", format("{}-{}", offset, offset + length - 1)}, environment,
                  connection);
}

}  // namespace underpin
