#include "python/versions.h"

#include <array>
#include <limits>

#include "base/pattern.h"
#include "base/text.h"

namespace underpin {
namespace {

using Numbers = std::vector<std::uint64_t>;

struct Version {
  Numbers release;  ///< the epoch comes first
  /// Orders the versions of one release: development, alpha, beta, candidate, final and post.
  std::array<std::uint64_t, 4> stage = {};
  bool is_early = false;
  bool is_post = false;
  std::string local = {};

  static std::optional<Version> parse(std::string_view text);
};

std::optional<Version> Version::parse(std::string_view text) {
  static const Pattern form(
      R"(^v?(?:(?P<epoch>\d{1,18})!)?(?P<release>\d{1,18}(?:\.\d{1,18})*))"
      R"((?:[-_.]?(?P<pre>alpha|a|beta|b|preview|pre|rc|c)[-_.]?(?P<pre_n>\d{0,18}))?)"
      R"((?P<post>-(?P<post_n__1>\d{1,18})|[-_.]?(?:post|rev|r)[-_.]?(?P<post_n__2>\d{0,18}))?)"
      R"((?P<dev>[-_.]?dev[-_.]?(?P<dev_n>\d{0,18}))?(?:\+(?P<local>[a-z0-9._-]+))?$)");
  auto groups = form.match(lower_case(trim(text)));
  if (!groups) {
    return std::nullopt;
  }
  const auto has = [&](const char* name) { return !(*groups)[name].empty(); };
  const auto number = [&](const char* name) { return parse_number((*groups)[name]).value_or(0); };
  Version version{.release = {number("epoch")},
                  .is_early = has("pre") || has("dev"),
                  .is_post = has("post"),
                  .local = (*groups)["local"]};
  for (const std::string_view part : split((*groups)["release"], ".")) {
    version.release.push_back(parse_number(part).value());
  }
  std::uint64_t phase = has("dev") && !has("post") ? 0 : 'z';
  if (has("pre")) {
    phase = static_cast<unsigned char>(std::min((*groups)["pre"].front(), 'c'));
  }
  version.stage = {phase, number("pre_n"), has("post") ? number("post_n") + 1 : 0,
                   has("dev") ? number("dev_n") : std::numeric_limits<std::uint64_t>::max()};
  return version;
}

Numbers with_length(Numbers numbers, std::size_t length) {
  numbers.resize(length);
  return numbers;
}

bool starts_alike(const Version& version, const Version& bound, std::size_t length) {
  return with_length(version.release, length) == with_length(bound.release, length);
}

bool meets_one(const Version& version, std::string_view relation, const Version& bound,
               bool has_star) {
  const std::size_t length = std::max(version.release.size(), bound.release.size());
  const bool is_same_release = starts_alike(version, bound, length);
  const auto order = std::pair(with_length(version.release, length), version.stage) <=>
                     std::pair(with_length(bound.release, length), bound.stage);
  if (relation == "==" || relation == "!=") {
    const bool is_equal =
        has_star ? starts_alike(version, bound, bound.release.size())
                 : std::is_eq(order) && (bound.local.empty() || bound.local == version.local);
    return is_equal == (relation == "==");
  }
  if (relation == "~=") {
    return std::is_gteq(order) && starts_alike(version, bound, bound.release.size() - 1);
  }
  if (relation == "<") {
    return std::is_lt(order) && (!is_same_release || !version.is_early || bound.is_early);
  }
  if (relation == ">") {
    return std::is_gt(order) && (!is_same_release || !version.is_post || bound.is_post);
  }
  return relation == "<=" ? std::is_lteq(order) : std::is_gteq(order);
}

}  // namespace

bool meets_specifiers(std::string_view version, std::string_view specifiers) {
  static const Pattern form(R"(^(?P<relation>[=!~<>]=|<|>)\s*(?P<bound>.*?)(?P<star>\.\*)?$)");
  const std::optional<Version> own = Version::parse(version);
  return !own || std::ranges::all_of(split(specifiers, ","), [&](std::string_view specifier) {
    auto groups = form.match(trim(specifier));
    const auto bound = groups ? Version::parse((*groups)["bound"]) : std::nullopt;
    return !bound || meets_one(*own, (*groups)["relation"], *bound, !(*groups)["star"].empty());
  });
}

}  // namespace underpin
