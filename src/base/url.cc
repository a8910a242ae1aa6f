#include "base/url.h"

#include <cctype>

#include "base/text.h"
#include "base/url_secrets.h"

namespace underpin {
namespace {

std::string percent_decoded(std::string_view text) {
  const auto is_hex = [&](std::size_t at) {
    return at < text.size() && std::isxdigit(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%' && is_hex(i + 1) && is_hex(i + 2)) {
      decoded += static_cast<char>(std::stoi(std::string(text.substr(i + 1, 2)), nullptr, 16));
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

}  // namespace

Url::Url(std::string_view text) : path(text), shown(text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos || colon > text.find('/')) {
    return;
  }
  if (!text.substr(colon).starts_with("://")) {
    if (const std::size_t at = text.find('@'); at < colon) {
      scheme = "ssh";
      host = lower_case(text.substr(at + 1, colon - at - 1));
      path = format("/{}", text.substr(colon + 1));
    }
    return;
  }
  scheme = lower_case(text.substr(0, colon));
  text.remove_prefix(colon + 3);
  text.remove_prefix(login_length(text));
  text = text.substr(0, text.find_first_of("?#"));
  const std::string_view server = text.substr(0, text.find('/'));
  path = text.substr(server.size());
  host = lower_case(
      server.substr(0, server.starts_with('[') ? server.find(']') + 1 : server.find(':')));
  shown = mask_url_secrets(format("{}://{}{}", scheme, server, path));
}

std::optional<fs::path> Url::local_file() const {
  if (scheme == "file") {
    return percent_decoded(path);
  }
  return scheme.empty() ? std::optional<fs::path>(path) : std::nullopt;
}

}  // namespace underpin
