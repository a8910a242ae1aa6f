#include "python/installed.h"

#include <ranges>

#include "base/pattern.h"
#include "python/metadata.h"

namespace underpin {
namespace {

/// Each file of the last traceback that lies in one of `sites`, and that site. Outermost first.
std::vector<std::pair<fs::path, fs::path>> installed_frames(std::string_view text,
                                                            const Paths& sites) {
  static const Pattern frame(R"re(File "(/[^"\n]+)")re");
  const std::size_t start = text.rfind("Traceback (most recent call last)");
  std::vector<std::pair<fs::path, fs::path>> frames;
  for (const fs::path file :
       frame.find_all(text.substr(start == std::string_view::npos ? 0 : start))) {
    const fs::path real = real_path(file.parent_path()) / file.filename();
    fs::path innermost;
    for (const fs::path& site : sites) {
      if ((is_within(real, site) || is_within(file, site)) &&
          site.native().size() > innermost.native().size()) {
        innermost = site;
      }
    }
    if (!innermost.empty()) {
      frames.emplace_back((is_within(file, innermost) ? file : real).lexically_relative(innermost),
                          innermost);
    }
  }
  return frames;
}

}  // namespace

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

std::string module_of_path(const fs::path& relative_to_site) {
  const std::string& path = relative_to_site.native();
  return replace_all(replace_all(path.substr(0, path.find('.')), "/__init__", ""), "/", ".");
}

Strings modules_in_traceback(std::string_view text, const Paths& sites) {
  Strings modules;
  for (const auto& [file, site] : installed_frames(text, sites)) {
    append_once(modules, module_of_path(file));
  }
  return modules;
}

std::vector<InstalledPackage> packages_in_traceback(std::string_view text, const Paths& sites) {
  const auto frames = installed_frames(text, sites);
  std::vector<InstalledPackage> packages;
  for (const auto& [file, site] : std::views::reverse(frames)) {
    if (file.has_parent_path()) {
      append_once(packages, {site, *file.begin()});
    }
  }
  return packages;
}

}  // namespace underpin
