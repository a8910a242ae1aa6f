#include "supply/test_doubles.h"

#include "base/pattern.h"
#include "knowledge/libraries.h"

namespace underpin {
namespace {

/// Outside the project, "test" is as likely to name a trial of the real thing.
bool names_test_doubles(const std::string& folder, bool is_in_project) {
  static const Pattern doubles(
      R"((?i:(?:^|[-_.])(?:lib)?(?:mock|fake|stub|dumm[yi]|fixture|test[-_]?data))|[a-z](?:Mock|Fake|Stub))");
  static const Pattern real_projects(R"((?i)fake(?:root|chroot|time)|stubby)");
  static const Pattern tests(
      R"((?i)^_*(?:(?:unit|integration|system|e2e)[-_]?)?test(?:s|ing|[-_]?(?:suite|libs?|support|utils?|helpers?))?_*$)");
  return (doubles.found_in(folder) && !real_projects.found_in(folder)) ||
         (is_in_project && tests.found_in(folder));
}

}  // namespace

std::optional<std::string> folder_of_test_double(const Copy& copy, const Need& need,
                                                 const Environment& environment) {
  const fs::path here = real_path(".");
  Paths own = {here, real_path(environment.home().value_or("/"))};
  std::ranges::transform(need.importers, std::back_inserter(own), real_path);
  if (is_in_store(copy.folder)) {
    return std::nullopt;
  }
  for (const fs::path& start : {plain_folder(copy.folder), real_path(copy.folder),
                                real_path(real_path(copy.path()).parent_path())}) {
    // The folders in a header's name are those that the source asks for.
    if (contains(copy.file_name, '/') && is_within(start, real_path(copy.folder)) &&
        start != real_path(copy.folder)) {
      continue;
    }
    const auto is_users = [&](const fs::path& folder) {
      return std::ranges::any_of(own, [&](const fs::path& one) { return is_within(one, folder); });
    };
    for (fs::path folder = start; folder.has_relative_path() && !is_users(folder);
         folder = folder.parent_path()) {
      std::string name = folder.filename();
      const bool is_for_linking = need.kind == Need::Kind::link_library &&
                                  is_link_only_folder(name) && !is_within(folder, here);
      const bool names_environment = folder.parent_path().filename() == "envs";
      if (!is_for_linking && !names_environment &&
          names_test_doubles(name, is_within(folder, here))) {
        return name;
      }
    }
  }
  return std::nullopt;
}

}  // namespace underpin
