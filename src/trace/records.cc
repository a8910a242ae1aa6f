#include "trace/records.h"

#include "base/pattern.h"
#include "builds/declared.h"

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

/// The same, after the first name that CMake's own module tries. FindGSL.cmake sets
/// GSL_CBLAS_LIBRARY.
Needs libraries_of_module(const std::string& variable, const fs::path& cmake_root) {
  Needs needs = libraries_by_variable(variable);
  const fs::path module =
      cmake_root / format("Modules/Find{}.cmake", variable.substr(0, variable.find('_')));
  for (const CmakeCall& call : needs.empty() || !is_file(module)
                                   ? std::vector<CmakeCall>()
                                   : parse_cmake(read_build_file(module), module)) {
    if (call.name == "find_library" && contains(call.arguments, variable) &&
        !sought_by(call).empty()) {
      needs.insert(needs.begin(), sought_by(call).front());
      break;
    }
  }
  return needs;
}

void add_recorded(Misses& misses, const Need& need, const std::string& program,
                  const std::string& variable = "") {
  constexpr std::size_t unknown_place = 1000;
  const auto seen =
      std::ranges::find_if(misses, [&](const Miss& miss) { return miss.is_for(need); });
  if (seen != misses.end()) {
    seen->variable = variable.empty() ? seen->variable : variable;
  } else if (!need.name.empty()) {
    misses.push_back({need, program, 0, unknown_place, variable});
  }
}

/// Each match names a file in a group that is called after its kind.
void add_matches(Misses& misses, const Pattern& record, std::string_view text,
                 const std::string& program) {
  constexpr std::size_t most_matches = 2000;
  std::size_t from = 0;
  for (std::size_t count = 0; count < most_matches; ++count) {
    auto match = record.search(text, from, text.size());
    if (!match) {
      return;
    }
    from = match->end;
    for (const auto& [kind, name] : need_kinds.entries) {
      if (const std::string& file = match->groups[replace_all(name, "-", "_")]; !file.empty()) {
        add_recorded(misses, {kind, file}, program, match->groups["variable"]);
      }
    }
  }
}

}  // namespace

void add_cmake_record(Misses& misses, const fs::path& build_folder) {
  static const Pattern failed_check(
      R"(\n//Have (?:includes? (?:\S+;)?(?P<header>\w[\w/.+-]*)|library (?P<link_library>\w[\w.+-]*))\n(?P<variable>\w+):INTERNAL=\n)");
  CmakeCache cache = read_cmake_cache(build_folder);
  const fs::path sources = cache["CMAKE_HOME_DIRECTORY"];
  const fs::path cmake_root = cache["CMAKE_ROOT"];
  std::map<std::string, Needs> sought;
  for (const CmakeCall& call :
       is_folder(sources) ? CmakeProject(sources).searches() : std::vector<CmakeCall>()) {
    std::ranges::copy(sought_by(call), std::back_inserter(sought[call.arguments.front()]));
  }
  for (const auto& [variable, value] : cache) {
    if (value == variable + "-NOTFOUND") {
      for (const Need& need : sought[variable].empty() ? libraries_of_module(variable, cmake_root)
                                                       : sought[variable]) {
        add_recorded(misses, need, "cmake", variable);
      }
    }
  }
  add_matches(misses, failed_check,
              replace_all(read_build_file(build_folder / "CMakeCache.txt"), "\n//", "\n\n//"),
              "cmake");
}

void add_reported_probes(Misses& misses, std::string_view text) {
  static const Pattern of_autoconf(
      R"(checking for (?:(?P<header>\w[\w/.+-]*\.h)|\w+ in -l(?P<link_library>\w[\w.+-]*))\.\.\. \(cached\) no\b)");
  static const Pattern of_meson(
      R"re((?:(?:[Dd]ependency (?P<pkg_config>\w[\w.+-]*)|Library (?P<link_library>\w[\w.+-]*)|Program (?P<program>\w[\w.+-]*)) found|(?:Has|Check usable) header "(?P<header>\w[\w/.+-]*)" ?): NO\b)re");
  add_matches(misses, of_autoconf, text, "configure");
  add_matches(misses, of_meson, text, "meson");
}

}  // namespace underpin
