#include "audit/known_pins.h"

#include "base/pattern.h"
#include "base/url.h"
#include "knowledge/embedded.h"
#include "pins/built_in.h"

namespace underpin {
namespace {

struct BadPin {
  Pattern url;
  std::string revision;
  std::string hash;
  std::string host;
  KnownFault fault;
};

const TomlTable& pin_knowledge() {
  static const TomlTable table = embedded_table("pins.toml");
  return table;
}

std::vector<BadPin> read_bad_pins() {
  std::vector<BadPin> all;
  for (const TomlTable& table : pin_knowledge().tables("bad")) {
    table.allow_only({"url", "revision", "hash", "host", "problem", "breaks", "snapshot",
                      "replacement", "advice", "source"});
    all.push_back(
        {Pattern(format("(?i)^(?:{})$", table.text("url"))),
         table.text_or("revision", ""),
         table.text_or("hash", ""),
         table.text_or("host", ""),
         {table.text("problem"), table.flag("breaks"), table.flag("snapshot"),
          table.text_or("replacement", ""), table.text_or("advice", ""), table.text("source")}});
  }
  return all;
}

/// GitHub serves one snapshot under several addresses. The knowledge has the usual one.
std::string usual_address(const std::string& url) {
  static const Pattern other(
      R"(^https?://(?:codeload\.github\.com/(?P<repository>[^/]+/[^/]+)/(?:zip|tar\.gz))"
      R"(|(?:api\.github\.com/repos|github\.com)/(?P<repository__1>[^/]+/[^/]+)/(?:tar|zip)ball))"
      R"(/(?P<ref>.+)$)");
  auto groups = other.match(url);
  return groups ? format("https://github.com/{}/archive/{}.tar.gz", (*groups)["repository"],
                         (*groups)["ref"])
                : url;
}

}  // namespace

std::optional<KnownFault> known_fault_of(const Pin& pin) {
  static const std::vector<BadPin> bad_pins = read_bad_pins();
  const bool takes_default_branch = pin.kind == Pin::Kind::git && pin.revision.text.empty();
  const std::string revision = takes_default_branch ? "master" : pin.revision.text;
  const std::string url = usual_address(pin.url.text);
  for (const BadPin& bad : bad_pins) {
    if ((!bad.hash.empty() && bad.hash != pin.hash.text) ||
        (!bad.revision.empty() && bad.revision != revision) || !bad.url.found_in(url)) {
      continue;
    }
    KnownFault fault = bad.fault;
    fault.is_on_mirror = !bad.host.empty() && Url(url).host != bad.host;
    for (const auto& [name, text] : bad.url.match(url).value_or(Pattern::Groups())) {
      fault.replacement = replace_all(fault.replacement, format("{{{}}}", name), text);
    }
    return fault;
  }
  return std::nullopt;
}

std::string known_hash(const std::string& url, std::string_view algorithm) {
  for (const TomlTable& table : pin_knowledge().tables("md5")) {
    if (algorithm == "MD5" && table.text("url") == url) {
      return table.text("digits");
    }
  }
  for (const KnownRecipe& known : built_in_recipes()) {
    for (const Recipe::Mirror& mirror : known.recipe.mirrors) {
      if (algorithm == "SHA256" && mirror.url == url) {
        return mirror.sha256;
      }
    }
  }
  return "";
}

}  // namespace underpin
