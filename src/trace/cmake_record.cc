#include "trace/cmake_record.h"

#include "base/pattern.h"

namespace underpin {
namespace {

/// For a search in one of CMake's own modules, or with computed names: FOO_bar_LIBRARY is for bar.
Needs libraries_by_variable(const std::string& variable) {
  static const Pattern library(
      R"(^(?:pkgcfg_lib_)?(?P<all>(?:\w+_)?(?P<last>[A-Za-z0-9]+))_(?i:lib|library|libraries)(?:_RELEASE)?$)");
  Needs needs;
  if (auto groups = library.match(variable)) {
    for (const char* part : {"all", "last"}) {
      const std::string name = lower_case((*groups)[part]);
      needs.push_back({Need::Kind::link_library, name.substr(name.starts_with("lib") ? 3 : 0)});
    }
  }
  return needs;
}

}  // namespace

void add_cmake_record(Misses& misses, const fs::path& build_folder) {
  constexpr std::size_t unknown_place = 1000;
  CmakeCache cache = read_cmake_cache(build_folder);
  const fs::path sources = cache["CMAKE_HOME_DIRECTORY"];
  std::map<std::string, Needs> sought;
  for (const CmakeCall& call :
       is_folder(sources) ? CmakeProject(sources).searches() : std::vector<CmakeCall>()) {
    std::ranges::copy(sought_by(call), std::back_inserter(sought[call.arguments.front()]));
  }
  for (const auto& [variable, value] : cache) {
    if (value != variable + "-NOTFOUND") {
      continue;
    }
    for (const Need& need :
         sought[variable].empty() ? libraries_by_variable(variable) : sought[variable]) {
      const auto seen =
          std::ranges::find_if(misses, [&](const Miss& miss) { return miss.is_for(need); });
      if (seen != misses.end()) {
        seen->variable = variable;
      } else if (!need.name.empty()) {
        misses.push_back({need, "cmake", 0, unknown_place, variable});
      }
    }
  }
}

}  // namespace underpin
