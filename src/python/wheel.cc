#include "python/wheel.h"

namespace underpin {

std::optional<WheelTags> WheelTags::parse(std::string_view file_name) {
  constexpr std::string_view ending = ".whl";
  const std::vector<std::string_view> parts = split(file_name, "-");
  if (!file_name.ends_with(ending) || parts.size() < 5) {
    return std::nullopt;
  }
  const std::string_view python = parts[parts.size() - 3];
  const std::string_view abi = parts[parts.size() - 2];
  WheelTags tags{std::nullopt, abi == "abi3",
                 std::string(parts.back().substr(0, parts.back().size() - ending.size()))};
  // Of the two tags, only the second tells a free-threaded build.
  if (const std::string_view tag = abi.starts_with("cp") ? abi : python; tag.starts_with("cp")) {
    tags.python = PythonAbi::parse(tag.substr(2));
  }
  if (!tags.python && !contains_text(python, "py3") && !contains_text(python, "cp3")) {
    tags.foreign_python = python;
  }
  return tags;
}

bool WheelTags::fits(PythonAbi abi) const {
  return python ? python == abi || (or_later && !abi.free_threaded && python->minor < abi.minor)
                : foreign_python.empty();
}

bool WheelTags::runs_on(const Architecture& architecture) const {
  const std::string cpu = architecture == architectures::x86_32 ? "i686" : architecture.gnu_name();
  const bool is_linux = platform.starts_with("manylinux") || platform.starts_with("linux_");
  return platform == "any" || (is_linux && platform.ends_with(cpu));
}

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
