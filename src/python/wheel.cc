#include "python/wheel.h"

namespace underpin {

Strings required_projects(std::string_view metadata) {
  constexpr std::string_view field = "Requires-Dist:";
  Strings names;
  for (const std::string_view line : split(metadata, "\n")) {
    if (trim(line).empty()) {  // the description follows
      break;
    }
    if (line.starts_with(field) && !contains_text(line, "extra ==")) {
      const std::string_view rest = trim(line.substr(field.size()));
      names.push_back(normal_project_name(rest.substr(0, rest.find_first_of(" ;[(<>=!~@"))));
    }
  }
  return names;
}

std::string normal_project_name(std::string_view name) {
  std::string normal;
  for (const unsigned char c : name) {
    normal += c == '-' || c == '.' ? '_' : static_cast<char>(std::tolower(c));
  }
  return normal;
}

}  // namespace underpin
