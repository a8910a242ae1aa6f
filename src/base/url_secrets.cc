#include "base/url_secrets.h"

#include "base/pattern.h"

namespace underpin {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view scheme_end = "://";
constexpr std::string_view blanks = " \t\r\n";

/// A cloud's token has a few thousand characters, and a password with spaces is typed by hand.
constexpr std::size_t longest_address = 8192;
constexpr std::size_t longest_passphrase = 128;

std::string_view up_to(std::string_view text, std::string_view ends) {
  return text.substr(0, text.find_first_of(ends));
}

/// A list may join URLs with any sign. Other schemes could be a part of a password.
std::string_view up_to_next_url(std::string_view text) {
  return text.substr(0, std::min(text.find("http://"), text.find("https://")));
}

std::string_view before_next_scheme(std::string_view text) {
  const std::size_t end = text.find(scheme_end);
  return end == nowhere || end == 0
             ? text.substr(0, end)
             : text.substr(0, text.find_last_not_of("abcdefghijklmnopqrstuvwxyz+", end - 1) + 1);
}

/// Whether `text` starts with what can hardly be anything but a server's name.
bool starts_with_server(std::string_view text) {
  static const Pattern server(
      R"(^(?:(?:[\w-]+\.)+[A-Za-z]{2,}|\d+(?:\.\d+){3}|localhost|\[\w*:\w*:[\w:.%]*\]))"
      R"((?:$|[\s/?#]|:\d|[[:punct:]]+(?:$|\s)))");
  return server.found_in(text);
}

/// The last `@`, unless that is the one of pip's REPOSITORY.git@REVISION.
std::size_t last_at_sign(std::string_view word) {
  const std::size_t at = word.rfind('@');
  return at != nowhere && word.substr(0, at).ends_with(".git") ? word.rfind('@', at - 1) : at;
}

/// The `@` that ends a password with spaces, in a word that starts after `from`.
std::size_t end_of_passphrase(std::string_view address, std::size_t from, bool needs_server) {
  const std::string_view line = up_to(address, "\r\n");
  const std::size_t reach = from + up_to_next_url(line.substr(from, longest_passphrase)).size();
  std::size_t found = nowhere;
  for (std::size_t at = line.find('@', from); at < reach; at = line.find('@', at + 1)) {
    const std::string_view rest = up_to(line.substr(at + 1), blanks);
    if (last_at_sign(rest) == nowhere && starts_with_server(rest)) {
      return at;
    }
    found = needs_server ? found : at;
  }
  return found;
}

/// Whether `word`, which starts as NAME:DIGITS, starts with a server and its port. Else these are a
/// user and the start of a password.
bool starts_with_port(std::string_view word) {
  word = up_to_next_url(word);
  const std::string_view name = up_to(word, ":");
  const std::size_t at = last_at_sign(word);
  if (at != nowhere && starts_with_server(word.substr(at + 1))) {
    return false;
  }
  const bool has_plain_path = at == nowhere ? contains(word, '/') : word[at - 1] == '/';
  return contains(name, '.') || name == "localhost" || has_plain_path;
}

std::size_t end_of_login(std::string_view address) {
  static const Pattern with_digits(R"(^[\w.-]+:\d{1,5}(?:$|['",;)][^@]*$))");
  const std::string_view word = up_to(address, blanks);
  const std::string_view authority = up_to(word, "/?#");
  if (!contains(authority, ':') || authority.starts_with('[')) {
    return authority.rfind('@');
  }
  const bool may_be_port = with_digits.found_in(authority);
  if (may_be_port && starts_with_port(word)) {
    return nowhere;
  }
  std::size_t at = last_at_sign(up_to_next_url(word));
  at = at == nowhere && !may_be_port ? last_at_sign(word) : at;
  if (at != nowhere && starts_with_server(up_to_next_url(word.substr(at + 1)))) {
    return at;
  }
  const std::size_t later = end_of_passphrase(address, word.size(), at != nowhere || may_be_port);
  return later == nowhere ? at : later;
}

/// `location` is a URL without its scheme and login.
std::string mask_tokens(std::string_view location) {
  static const Pattern token(
      R"((?i)(?:^[^/]*/t/|[?&#;][\w.-]*)"
      R"((?:token|key|keyid|secret|pass|passw\w*|pwd|sig|signature|credential|auth|jwt)=))");
  static const Pattern forum(R"(^(?:discuss|discourse|forum))");  // whose /t/ is a topic
  std::string masked;
  std::size_t copied = 0;
  while (const auto match = token.search(location, copied, location.size())) {
    const bool is_condas = match->begin == 0 && location[match->end - 1] == '/';
    std::string_view value = up_to(location.substr(match->end), is_condas ? "/" : "&");
    value = value.substr(0, value.find_last_not_of("'\"`)]>,.;:") + 1);
    masked += location.substr(copied, match->end - copied);
    masked += value.empty() || (is_condas && forum.found_in(location)) ? value : secret_mask;
    copied = match->end + value.size();
  }
  return masked.append(location.substr(copied));
}

/// A proxy is often given as USER:PASSWORD@SERVER:PORT, and JSON may write a scheme as
/// `https:\/\/`.
std::string mask_logins_without_scheme(std::string_view text) {
  if (!contains(text, '@')) {  // most texts do not pay for the pattern
    return std::string(text);
  }
  static const Pattern login(
      R"((?:(?:^|[\s='"])(?P<bare>[\w.-]+:[^\s/]\S*)@(?:[\w-]+\.)*[\w-]+:\d{2,5}(?:$|[\s/'",;])))"
      R"(|:\\/\\/(?P<escaped>[^\s"]+)@)");
  std::string masked;
  std::size_t copied = 0;
  while (auto match = login.search(text, copied, text.size())) {
    const std::string secret = match->groups["bare"] + match->groups["escaped"];
    const std::size_t begin = text.find(secret, match->begin);
    masked.append(text.substr(copied, begin - copied)) +=
        contains_text(secret, scheme_end) ? secret : secret_mask;
    copied = begin + secret.size();
  }
  return masked.append(text.substr(copied));
}

}  // namespace

std::size_t login_length(std::string_view address) {
  address = address.substr(0, longest_address);
  const std::size_t at = contains(address, '@') ? end_of_login(address) : nowhere;
  return at == nowhere ? 0 : at + 1;
}

std::string mask_url_secrets(std::string_view text) {
  const std::string plain = mask_logins_without_scheme(text);
  text = plain;
  std::string masked;
  for (std::size_t end = 0; (end = text.find(scheme_end)) != nowhere;) {
    const bool is_ssh = text.substr(0, end).ends_with("ssh");
    masked += text.substr(0, end + scheme_end.size());
    text.remove_prefix(end + scheme_end.size());
    if (const std::string_view login = text.substr(0, login_length(text)); !login.empty()) {
      // Elsewhere a user without a password is a token.
      masked +=
          is_ssh && !contains(login, ':') ? std::string(login) : std::string(secret_mask) + '@';
      text.remove_prefix(login.size());
    }
    const std::string_view location = up_to(before_next_scheme(text), blanks);
    const bool may_have_token = contains(location, '=') || contains_text(location, "/t/");
    masked += may_have_token ? mask_tokens(location) : std::string(location);
    text.remove_prefix(location.size());
  }
  return masked.append(text);
}

}  // namespace underpin
