#include "machine/start_up_files.h"

#include "base/pattern.h"
#include "system/mapped_file.h"

namespace underpin {

std::vector<ShellAssignment> parse_assignments(std::string_view script) {
  static const Pattern assignment(
      R"re(^(?:\xEF\xBB\xBF)?[ \t]*(?:export[ \t]+)?(?P<name>[A-Za-z_]\w*)=)re"
      R"re((?P<value>(?:"[^"]*"|'[^']*'|[^ \t;"'])*))re");
  std::vector<ShellAssignment> assignments;
  std::size_t number = 0;
  for (const std::string_view line : split(script, "\n")) {
    ++number;
    if (auto groups = contains(line, '=') ? assignment.match(line) : std::nullopt) {
      assignments.push_back({number, (*groups)["name"], (*groups)["value"]});
    }
  }
  return assignments;
}

Paths start_up_files(const Environment& environment) {
  Paths files;
  if (const auto home = environment.home()) {
    for (const char* name : {".bashrc", ".bash_profile", ".bash_login", ".profile", ".zshrc",
                             ".zshenv", ".zprofile"}) {
      files.push_back(*home / name);
    }
  }
  files.insert(files.end(), {"/etc/environment", "/etc/profile", "/etc/bash.bashrc"});
  std::ranges::copy(glob_under("/etc/profile.d", "*.sh"), std::back_inserter(files));
  return files;
}

Paths local_scripts() {
  Paths files = glob_under(".", "*.sh");
  files.emplace_back(".envrc");
  return files;
}

Paths scripts_in_sight(const Environment& environment) {
  Paths files = local_scripts();
  std::ranges::copy(start_up_files(environment), std::back_inserter(files));
  return files;
}

std::optional<Assignment> find_assignment(const Environment& environment,
                                          const std::string& variable) {
  static const Pattern assignment(R"(\b([A-Za-z_]\w*)=)");
  for (const fs::path& path : scripts_in_sight(environment)) {
    int unreadable = 0;
    const MappedFile file(path, unreadable);
    std::size_t number = 0;
    for (const std::string_view line : split(file.bytes().substr(0, largest_start_up_file), "\n")) {
      ++number;
      if (contains(assignment.find_all(line.substr(0, line.find('#'))), variable)) {
        return Assignment{path.lexically_normal(), number};
      }
    }
  }
  return std::nullopt;
}

}  // namespace underpin
