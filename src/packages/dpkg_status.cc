#include "packages/dpkg_status.h"

#include "base/format.h"
#include "base/pattern.h"

namespace underpin {

bool has_unfinished_package(std::string_view status) {
  static const Pattern unfinished(R"((?m)^Status: \S+ (?:reinstreq|\S+ half-|\S+ unpacked))");
  return unfinished.found_in(status);
}

std::string status_in_order(std::string_view status, const std::set<std::string>& unwanted) {
  std::string result;
  std::map<std::string_view, std::string_view> fields;
  const std::string ended = format("{}\n\n", status);
  for (const std::string_view line : split(ended, "\n")) {
    if (!line.empty()) {
      const std::size_t colon = line.find(':');
      fields[line.substr(0, colon)] = trim(line.substr(colon + 1));
      continue;
    }
    if (matches_any({"* ok installed", "* ok triggers-*"}, std::string(fields["Status"])) &&
        !unwanted.contains(std::string(fields["Package"]))) {
      for (const char* name : {"Package", "Version", "Architecture", "Multi-Arch", "Provides"}) {
        result += fields[name].empty() ? "" : format("{}: {}\n", name, fields[name]);
      }
      result += "Status: install ok installed\n\n";
    }
    fields.clear();
  }
  return result;
}

}  // namespace underpin
