#include "python/installed.h"

#include <ranges>

#include "base/pattern.h"
#include "python/wheel.h"

namespace underpin {

std::string InstalledPackage::version() const {
  for (const std::string& entry : list_folder(site)) {
    const std::string stem = fs::path(entry).stem();
    const auto parts = split(stem, "-");
    if (entry.ends_with("-info") && parts.size() > 1 &&
        normal_project_name(parts[0]) == normal_project_name(name)) {
      return std::string(parts[1]);
    }
  }
  return "";
}

std::string InstalledPackage::title() const { return std::string(trim(name + ' ' + version())); }

std::vector<InstalledPackage> packages_in_traceback(std::string_view text, const Paths& sites) {
  static const Pattern frame(R"re(File "(/[^"\n]+)")re");
  const std::size_t start = text.rfind("Traceback (most recent call last)");
  const Strings files = frame.find_all(text.substr(start == std::string_view::npos ? 0 : start));
  std::vector<InstalledPackage> packages;
  for (const std::string& file : std::views::reverse(files)) {
    const fs::path folder = real_path(fs::path(file).parent_path());
    fs::path innermost;
    for (const fs::path& site : sites) {
      if (is_within(folder, site) && site.native().size() > innermost.native().size()) {
        innermost = site;
      }
    }
    if (!innermost.empty() && folder != innermost) {
      append_once(packages, {innermost, *folder.lexically_relative(innermost).begin()});
    }
  }
  return packages;
}

}  // namespace underpin
