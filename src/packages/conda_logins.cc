#include "packages/conda_logins.h"

#include "base/pattern.h"

namespace underpin {
namespace {

std::string with_variables_expanded(std::string text, const Environment& environment) {
  static const Pattern reference(R"((\$\w+|\$\{\w+\}))");
  for (const std::string& written : reference.find_all(text)) {
    const std::string name =
        written.ends_with('}') ? written.substr(2, written.size() - 3) : written.substr(1);
    text = replace_all(text, written, environment.get(name).value_or(written));
  }
  return text;
}

}  // namespace

std::string without_login(const std::string& url) {
  // conda prints a password decoded, so it may hold any character.
  static const Pattern parts(
      R"(^(?P<scheme>https?://)(?:.*@)?(?P<head>.*?)(?:/t/[^/]+(?P<tail>/.*)?)?$)");
  auto groups = parts.match(url);
  return groups ? (*groups)["scheme"] + (*groups)["head"] + (*groups)["tail"] : url;
}

void CondaLogins::read(std::string_view text, const Environment& environment) {
  static const Pattern address(R"((https?://(?:[^\s/]*@)?[^\s"',}\]]*))");
  static const Pattern comment(R"((?:^|\s)#)");
  for (std::string_view line : split(text, "\n")) {
    if (const auto start = comment.search(line, 0, line.size())) {
      line = line.substr(0, start->begin);
    }
    for (std::string url :
         address.find_all(with_variables_expanded(std::string(line), environment))) {
      url.erase(url.find_last_not_of('/') + 1);
      if (url != without_login(url)) {
        urls_.push_back(url);
      }
    }
  }
}

std::string CondaLogins::complete(const std::string& url) const {
  const std::string plain = without_login(url);
  std::string completed = contains_text(url, "*****") ? plain : url;
  std::size_t longest = 0;
  for (const std::string& configured : urls_) {
    const std::string start = without_login(configured);
    if (start.size() > longest && (plain + '/').starts_with(start + '/')) {
      longest = start.size();
      completed = configured + plain.substr(longest);
    }
  }
  return completed;
}

}  // namespace underpin
