#include "machine/submodules.h"

#include "base/pattern.h"
#include "machine/prober.h"

namespace underpin {
namespace {

constexpr int deepest_submodule = 8;

void add_absent_submodules(std::vector<AbsentSubmodule>& absent, Paths& entered,
                           const fs::path& top, const fs::path& below, int depth) {
  const fs::path folder = real_path(top / below);
  if (depth == deepest_submodule || contains(entered, folder)) {
    return;
  }
  entered.push_back(folder);
  for (const fs::path& path : submodule_paths(read_settings_file(folder / ".gitmodules"))) {
    Strings names = list_folder(folder / path);
    std::erase(names, ".git");
    if (names.empty()) {
      absent.push_back({below / path, is_folder(folder / path)});
    } else {
      add_absent_submodules(absent, entered, top, below / path, depth + 1);
    }
  }
}

}  // namespace

Paths submodule_paths(std::string_view text) {
  static const Pattern entry(R"re((?mi)^[ \t]*path[ \t]*=[ \t]*"?([^"#;\r\n]+))re");
  Paths paths;
  for (const std::string& value : entry.find_all(text)) {
    const fs::path path = fs::path(trim(value)).lexically_normal();
    if (!path.empty() && path.is_relative() && path != "." && *path.begin() != "..") {
      paths.push_back(path);
    }
  }
  return paths;
}

std::vector<AbsentSubmodule> find_absent_submodules(const fs::path& checkout) {
  std::vector<AbsentSubmodule> absent;
  Paths entered;
  add_absent_submodules(absent, entered, checkout, "", 0);
  return absent;
}

}  // namespace underpin
