#include "audit/address.h"

#include "base/pattern.h"
#include "base/url.h"
#include "base/url_secrets.h"

namespace underpin {
namespace {

std::vector<std::uint64_t> numbers_in(std::string_view version) {
  static const Pattern number(R"((\d{1,18}))");
  std::vector<std::uint64_t> numbers;
  for (const std::string& digits : number.find_all(version)) {
    numbers.push_back(parse_number(digits).value_or(0));
  }
  return numbers;
}

/// A tag such as "bookworm-12.4" has the version of what it names, which is not the package.
bool tag_names_another_product(const Pin& pin) {
  static const Pattern labelled(R"(^(?:refs/\w+/)?(?P<label>[a-z][a-z_-]*)\d+[._]\d)");
  static const Pattern archive(R"(\.[a-z]\w*$)");
  static const Pattern general("^(.{0,3}|release|version|stable)$");
  const Url url(pin.url.text);
  const std::string file = archive.found_in(url.file_name()) ? "" : url.file_name();
  const std::string tag = lower_case(
      pin.is_repository() ? pin.revision.text : snapshot_revision(pin.url.text).value_or(file));
  auto groups = labelled.match(tag);
  if (!groups) {
    return false;
  }
  // The first folder of the path is the repository's owner.
  const std::string path =
      lower_case(url.path.substr(std::min(url.path.find('/', 1), url.path.size())));
  const std::string names = lower_case(pin.name) + replace_all(path, tag, "");
  const auto is_its_name = [&](std::string_view word) {
    return std::ranges::any_of(split(names, "/_-."), [&](std::string_view name) {
      return name.size() > 2 && (contains_text(word, name) || contains_text(name, word));
    });
  };
  auto label = split((*groups)["label"], "_-");
  std::erase_if(label, [](std::string_view word) { return general.found_in(word); });
  return !label.empty() && std::ranges::none_of(label, is_its_name);
}

}  // namespace

std::optional<std::string> snapshot_revision(std::string_view url) {
  static const Pattern generated(
      R"(^\w+://(?:[^/]*@)?(?:)"
      R"([^/]+/.+/-/archive/(?P<ref>.+)/[^/]+)"
      R"(|codeload\.github\.com/[^/]+/[^/]+/(?:legacy\.)?(?:zip|tar\.gz)/(?P<ref__1>.+))"
      R"(|(?:api\.)?github\.com/.+/(?:tar|zip)ball/(?P<ref__2>.+))"
      R"(|(?:(?:(?:www\.)?github\.com|codeberg\.org|gitee\.com)/[^/]+/[^/]+/archive)"
      R"(|[^/]+/.+/(?:repository/archive|\+archive)|bitbucket\.org/[^/]+/[^/]+/get))"
      R"(/(?P<ref__3>.+?)(?:/[^/]+\.tar\.\w+|\.tar\.\w+|\.zip|\.tgz))$)");
  static const Pattern qualified(R"(/(?P<ref>refs/(?:heads|tags)/.+?)(?:\.tar\.\w+|\.zip)?$)");
  auto groups = generated.match(url.substr(0, url.find('?')));
  if (auto whole = groups ? qualified.match(url) : std::nullopt) {
    groups = whole;
  }
  return groups ? std::optional((*groups)["ref"]) : std::nullopt;
}

bool is_commit_id(std::string_view revision) {
  static const Pattern id("^[0-9a-fA-F]{7,64}$");
  return id.found_in(revision);
}

BranchLikeness branch_likeness(std::string_view revision) {
  static const Pattern usual(
      "^(master|main|develop|devel|dev|trunk|default|HEAD|origin/.*|refs/(heads|pull)/.*)$");
  static const Pattern suggestive(
      R"(^\D*$|[._-]x$|^(feature|fix|stable)/|^release/v?\d+\.\d+$|^branch-|[_-](stable|branch)$)");
  static const Pattern release(R"(^refs/tags/|\d\.\d+\.\d+-stable$)");
  if (usual.found_in(revision)) {
    return BranchLikeness::certain;
  }
  return suggestive.found_in(revision) && !is_commit_id(revision) && !release.found_in(revision)
             ? BranchLikeness::likely
             : BranchLikeness::unlikely;
}

std::string version_in_origin(const Pin& pin) {
  static const Pattern version(R"((?:^|[^A-Za-z0-9])[vVr]?(\d+(?:[._]\d+)+(?:[a-z]\b)?))");
  static const Pattern commit("[0-9a-f]{32}");
  const std::string path = pin.is_repository() ? pin.revision.text : Url(pin.url.text).path;
  if (!is_resolved(path) || commit.found_in(path) || tag_names_another_product(pin)) {
    return "";
  }
  if (const Strings named = version.find_all(fs::path(path).filename().native()); !named.empty()) {
    return replace_all(named.front(), "_", ".");
  }
  const Strings in_folders = version.find_all(path);
  return in_folders.empty() ? "" : replace_all(in_folders.back(), "_", ".");
}

bool versions_agree(std::string_view left, std::string_view right) {
  static const Pattern letter(R"(\d([a-z])$)");
  const Strings letters = letter.find_all(left);
  if (!letters.empty() && letter.found_in(right) && letters != letter.find_all(right)) {
    return false;
  }
  const auto first = numbers_in(left);
  const auto second = numbers_in(right);
  const auto [first_rest, second_rest] = std::ranges::mismatch(first, second);
  return first_rest == first.end() || second_rest == second.end();
}

bool is_loopback(std::string_view host) {
  static const Pattern own(R"(^(localhost|127(\.\d+){3}|\[::1\])$)");
  return own.found_in(host);
}

bool is_private_host(std::string_view host) {
  static const Pattern reserved(
      R"(^(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+$|\.(local|internal|lan)$)");
  return reserved.found_in(host);
}

std::string without_secret(std::string_view url) {
  static const Pattern login(R"(^(?P<scheme>https?|ftp)://(?P<rest>.*))");
  static const Pattern credential(
      R"((?i)([?&][\w-]*(?:token|key|secret|passw\w*|sig|signature|credential|auth)=[^&#$]+))");
  auto groups = login.match(url);
  const std::string rest = groups ? (*groups)["rest"] : "";
  std::string shown = groups
                          ? format("{}://{}", (*groups)["scheme"], rest.substr(login_length(rest)))
                          : std::string(url);
  for (const std::string& parameter : credential.find_all(shown)) {
    shown = replace_all(shown, parameter, parameter.substr(0, parameter.find('=')) + "=...");
  }
  return shown;
}

}  // namespace underpin
