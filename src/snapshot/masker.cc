#include "snapshot/masker.h"

#include <cctype>

#include "base/pattern.h"
#include "base/url_secrets.h"

namespace underpin {
namespace {

constexpr std::string_view secret_words =
    "TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|AUTH|COOKIE|JWT|API_?KEY|_KEY|_PASS\\b|_PAT\\b";

/// Shorter values, such as the "false" of TOKENIZERS_PARALLELISM, are found in harmless text too.
constexpr std::size_t shortest_secret = 8;

/// These name nobody, and masking them would spoil the names of systems, packages and folders.
constexpr auto common_accounts = std::to_array<std::string_view>(
    {"root",   "user",  "admin", "ubuntu", "debian", "centos", "rocky", "fedora",
     "nvidia", "cuda",  "conda", "python", "mpi",    "slurm",  "app",   "build",
     "runner", "test",  "dev",   "home",   "lib",    "local",  "bin",   "opt",
     "gpu",    "intel", "torch", "paddle", "linux",  "git"});

/// Replaces `word` where no letter or digit adjoins it.
std::string replace_word(std::string_view text, std::string_view word, std::string_view mask) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = text.find(word); at != std::string_view::npos;
       at = text.find(word, std::max(at + 1, copied))) {
    // A path may follow a flag, as in -I/home/ada, and is one only up to the end of a component.
    const bool is_path = word.starts_with('/');
    const std::size_t end = at + word.size();
    const bool goes_on = is_letter(end) || (is_path && end < text.size() &&
                                            contains(std::string_view("_-"), text[end]));
    const bool follows_flag = is_path && at >= 2 && text[at - 2] == '-';
    if (!goes_on && (at == 0 || !is_letter(at - 1) || follows_flag)) {
      result.append(text.substr(copied, at - copied)).append(mask);
      copied = end;
    }
  }
  return result.append(text.substr(copied));
}

/// Replaces the group `secret`, which follows the group `before`, in each match.
std::string mask_matches(const std::string& text, const Pattern& pattern) {
  std::string result;
  std::size_t copied = 0;
  while (auto match = pattern.search(text, copied, text.size())) {
    const std::size_t start = match->begin + match->groups["before"].size();
    result.append(text, copied, start - copied).append(secret_mask);
    copied = start + match->groups["secret"].size();
  }
  return result.append(text, copied);
}

/// Credentials that show by their form or their place. Since a snapshot gets published, a URL also
/// loses a harmless user or query.
const std::vector<Pattern>& credential_patterns() {
  static const std::vector<Pattern> patterns = {
      Pattern(R"((?P<before>://)(?P<secret>[^\s/]+)@)"),
      Pattern(R"((?P<before>://)(?P<secret>[^\s/:@]+:\d+/\S* [^\n:]{0,128})@)"),  // not a port
      Pattern(R"((?P<before>://[^\s?]*\?)(?P<secret>[^\s"']+))"),
      Pattern(format(R"((?i)(?P<before>(?:{})\w*=)(?P<secret>"[^"]*"|'[^']*'|\S+))", secret_words)),
      Pattern(R"(\b(?P<secret>(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|pypi-AgE)[\w-]{16,})"
              R"(|hf_[A-Za-z0-9]{30,}|sk-[\w-]{32,}|AKIA[A-Z0-9]{16}))")};
  return patterns;
}

}  // namespace

Masker::Masker(const Environment& environment) : is_active_(true) {
  for (const auto& [name, value] : environment.variables()) {
    const bool is_place = value.starts_with('/') && is_folder(fs::path(value).parent_path());
    if (names_secret(name) && value.size() >= shortest_secret && !is_place) {
      append_once(secrets_, value);
    }
  }
  Strings users = {environment.get("USER").value_or(""), environment.get("LOGNAME").value_or(""),
                   environment.get("SUDO_USER").value_or("")};
  if (const auto home = environment.home()) {
    for (const fs::path& path : {plain_folder(*home), real_path(*home)}) {
      // Containers set HOME to / or /tmp.
      if (path != "/" && path != "/tmp") {
        append_once(homes_, path.string());
        users.push_back(path.parent_path().filename() == "home" ? path.filename() : "");
      }
    }
  }
  for (const std::string& user : users) {
    if (user.size() > 1 && !is_common_name(user) && !parse_number(user)) {
      append_once(users_, user);
    }
  }
  for (Strings* list : {&secrets_, &homes_}) {
    std::ranges::sort(*list, std::greater(), &std::string::size);
  }
}

std::string Masker::operator()(std::string text) const {
  if (!is_active_) {
    return text;
  }
  for (const std::string& secret : secrets_) {
    text = replace_all(text, secret, secret_mask);
  }
  text = mask_url_secrets(text);
  for (const Pattern& pattern : credential_patterns()) {
    text = mask_matches(text, pattern);
  }
  for (const std::string& home : homes_) {
    text = replace_word(text, home, home_mask);
  }
  for (const std::string& user : users_) {
    text = replace_word(text, user, "USER");
  }
  return text;
}

bool Masker::names_secret(std::string_view variable) {
  static const Pattern name(format("(?i){}", secret_words));
  return name.found_in(variable);
}

bool Masker::is_common_name(std::string_view name) { return contains(common_accounts, name); }

}  // namespace underpin
