#include "machine/conda.h"

#include "base/json.h"
#include "machine/prober.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

/// "protobuf" for libprotobuf.so.29 and for the package libprotobuf.
std::string bare_name(std::string_view name) {
  name.remove_prefix(name.starts_with("lib") ? 3 : 0);
  return lower_case(name.substr(0, name.find(".so")));
}

/// The record of the package that has installed `file`; null if there is none.
Json record_with(const fs::path& file, const fs::path& prefix) {
  const std::string quoted = format("\"{}\"", file.lexically_relative(prefix));
  for (const fs::path& path : glob_under(prefix, "conda-meta/*.json")) {
    int unreadable = 0;
    if (const MappedFile record(path, unreadable); contains_text(record.bytes(), quoted)) {
      return Json::parse(record.bytes()).value_or(Json());
    }
  }
  return {};
}

}  // namespace

CondaDependency CondaDependency::parse(std::string_view text) {
  const auto parts = words(text);
  const std::string versions(parts.size() > 1 ? parts[1] : "");
  const bool is_bare = versions.find_first_of("0123456789*") == 0;
  return {std::string(parts.empty() ? "" : parts[0]), is_bare ? '=' + versions : versions};
}

std::optional<CondaRequirement> conda_requirement_for(const std::string& soname,
                                                      const fs::path& importer) {
  fs::path prefix = importer.parent_path();
  while (prefix.has_relative_path() && !is_conda_prefix(prefix)) {
    prefix = prefix.parent_path();
  }
  const Json record = record_with(importer, prefix);
  for (const Json& entry : record["depends"].items()) {
    if (const auto [name, versions] = CondaDependency::parse(entry.text());
        !name.empty() && bare_name(name) == bare_name(soname)) {
      return CondaRequirement{prefix, record["name"].text(), name, versions};
    }
  }
  return std::nullopt;
}

Paths registered_conda_prefixes(const fs::path& home) {
  const std::string list = read_settings_file(home / ".conda/environments.txt");
  Paths prefixes;
  for (const std::string_view line : split(list, "\r\n")) {
    if (line.starts_with('/')) {
      prefixes.emplace_back(line);
    }
  }
  return prefixes;
}

}  // namespace underpin
