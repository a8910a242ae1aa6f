#include "supply/framework_origin.h"

#include "knowledge/libraries.h"
#include "machine/conda.h"
#include "python/choice.h"
#include "python/site.h"

namespace underpin {
namespace {

/// The folders of the framework's Python package in the environments of those who would load it.
Paths own_packages(const Framework& framework, const Need& need, const Environment& environment) {
  Paths packages;
  const auto add_prefix = [&](const fs::path& prefix) {
    std::ranges::copy(glob_under(prefix, "lib*/python3*/*-packages/" + framework.name),
                      std::back_inserter(packages));
  };
  if (need.host.filename().native().starts_with("python")) {
    const fs::path prefix = need.host.parent_path().parent_path();
    add_prefix(prefix);
    add_prefix(prefix / "local");
    for (const fs::path& folder : environment.path_list("PYTHONPATH")) {
      std::ranges::copy(glob_under(folder, framework.name), std::back_inserter(packages));
    }
    if (packages.empty() && environment.home()) {
      add_prefix(*environment.home() / ".local");
    }
  }
  for (const fs::path& importer : need.importers) {
    if (const auto site = site_folder_above(importer); site && is_folder(*site / framework.name)) {
      packages.push_back(*site / framework.name);
    }
  }
  return packages;
}

/// conda keeps the libraries in the prefix's lib/, and not in the package.
bool belongs_to(const fs::path& library, const fs::path& package) {
  const fs::path prefix = real_path(package.parent_path() / "../../..");
  return is_within(real_path(library), real_path(package)) ||
         (is_conda_prefix(prefix) && (real_path(library).parent_path() == prefix / "lib" ||
                                      is_within(real_path(library), prefix / "share/cmake")));
}

std::optional<std::string> objection_unless_own(const fs::path& file, const Framework& framework,
                                                const Paths& own) {
  if (std::ranges::any_of(own, [&](const fs::path& one) { return belongs_to(file, one); })) {
    return std::nullopt;
  }
  return format("belongs to a different {} than the one in {}", framework.name,
                short_path(own.front().parent_path()));
}

/// Nothing for a file of no Python, such as one of the libtorch that comes as a zip file.
std::optional<fs::path> environment_with(const fs::path& file) {
  if (std::optional<fs::path> site = site_folder_above(file)) {
    return site;
  }
  for (const char* way_up : {"..", "../../.."}) {
    if (fs::path prefix = real_path(file.parent_path() / way_up); is_conda_prefix(prefix)) {
      return prefix;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> objection_to_framework(const fs::path& library, const Need& need,
                                                  const Environment& environment) {
  for (const Framework& framework : known_frameworks()) {
    if (!matches_any(framework.libraries, library.filename())) {
      continue;
    }
    const Paths own = own_packages(framework, need, environment);
    if (!own.empty()) {
      return objection_unless_own(library, framework, own);
    }
    if (need.replaces) {
      return format("belongs to a different {} than the libraries that are loaded with it",
                    framework.name);
    }
  }
  return std::nullopt;
}

std::optional<std::string> objection_to_building_with(const fs::path& file, Need need,
                                                      const Environment& environment) {
  const bool is_package = need.kind == Need::Kind::cmake_package;
  for (const Framework& framework : known_frameworks()) {
    const bool is_its_file = is_package ? lower_case(need.name) == framework.name
                                        : matches_any(framework.libraries, file.filename());
    const std::optional<fs::path> owner = is_its_file ? environment_with(file) : std::nullopt;
    if (!owner) {
      continue;
    }
    need.host = choose_python({}, environment).value_or("");
    const Paths own = own_packages(framework, need, environment);
    if (!own.empty()) {
      return objection_unless_own(file, framework, own);
    }
    if (is_package && !is_within(*owner, real_path("."))) {
      return format(
          "is the {} of a Python environment that is not active; activate that environment if you "
          "want to use it",
          framework.name);
    }
  }
  return std::nullopt;
}

}  // namespace underpin
