#include "packages/dnf_repositories.h"

#include "knowledge/embedded.h"
#include "packages/package.h"

namespace underpin {

DnfRepositories DnfRepositories::parse(std::string_view table) {
  static const TomlTable known = embedded_table("distributions.toml");
  DnfRepositories repositories;
  bool has_crb = false;
  bool has_epel = false;
  for (const std::string_view line : split(table, "\n")) {
    const auto fields = words(line);
    if (fields.empty() || !is_plain_name(fields.front())) {
      continue;
    }
    const std::string id(fields.front());
    const bool is_crb = matches_any(known.texts("crb"), id);
    const bool is_epel = matches_any(known.texts("epel"), id);
    if (fields.back() == "enabled") {
      repositories.enabled.push_back(id);
    } else if (is_crb || is_epel) {
      repositories.extra.push_back(id);
    }
    has_crb |= is_crb;
    has_epel |= is_epel;
  }
  repositories.lacks_epel = has_crb && !has_epel;
  return repositories;
}

Strings DnfRepositories::asked() const {
  Strings all = enabled;
  all.insert(all.end(), extra.begin(), extra.end());
  return all;
}

}  // namespace underpin
