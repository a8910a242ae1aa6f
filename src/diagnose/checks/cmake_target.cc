#include "diagnose/checks/cmake_target.h"

#include "cmake/project.h"
#include "cmake/syntax.h"
#include "diagnose/checks/build_folder.h"

namespace underpin {
namespace {

std::string place_of(const CmakeCall& call) {
  return format("{}:{}", short_path(call.file), call.line);
}

/// A condition that is one variable or its negation, and the value that makes it hold.
struct Switch {
  std::string variable;
  bool wanted = true;
};

/// With each outermost bracket dropped if it holds one word, and else turned into a question mark.
std::string without_brackets(std::string_view condition) {
  std::string flat;
  std::string inner;
  std::size_t depth = 0;
  for (const char letter : condition) {
    if (letter == ')' && depth > 0 && --depth == 0) {
      flat += contains(inner, ' ') ? "?" : inner;
      inner.clear();
    } else if (letter != '(' || depth++ > 0) {
      (depth == 0 ? flat : inner) += letter;
    }
  }
  return flat;
}

/// Of an AND each part must hold, and of an OR the first is taken. Comparisons are left out.
std::vector<Switch> switches_in(const std::string& condition) {
  static const Pattern part(R"(^(?P<negation>NOT )?(?:\$\{)?(?P<variable>\w+)\}?$)");
  const std::string flat = without_brackets(condition);
  const std::string parts = replace_all(flat.substr(0, flat.find(" OR ")), " AND ", "\n");
  std::vector<Switch> switches;
  for (const std::string_view text : split(parts, "\n")) {
    if (auto groups = part.match(text); groups) {
      switches.push_back({(*groups)["variable"], (*groups)["negation"].empty()});
    }
  }
  return switches;
}

/// Says what the switch is set to, and how to turn it, unless it is right already.
void advise_on_switch(Finding& finding, const Switch& needed, const CmakeProject& project,
                      const std::optional<fs::path>& build_folder) {
  const CmakeCache cache = build_folder ? read_cmake_cache(*build_folder) : CmakeCache();
  const auto cached = cache.find(needed.variable);
  const auto option = project.option_called(needed.variable);
  const Paths scripts = project.scripts_with("-D" + needed.variable);
  if (cached != cache.end()) {
    if (is_cmake_false(cached->second) != needed.wanted) {
      return;
    }
    finding.observe(format("{} is {} in {}", needed.variable, cached->second,
                           short_path(*build_folder / "CMakeCache.txt")));
  } else if (option) {
    const std::string value = option->arguments.size() > 2 ? option->arguments[2] : "OFF";
    if (is_cmake_false(value) != needed.wanted) {
      return;
    }
    finding.observe(
        format("{} is {} by default, at {}", needed.variable, value, place_of(*option)));
  } else if (scripts.empty()) {
    return;
  }
  if (!scripts.empty()) {
    finding.remedies.push_back({format("configure using {}, which sets {}",
                                       short_path(scripts.front()), needed.variable)});
  }
  const std::string setting = format("-D{}={}", needed.variable, needed.wanted ? "ON" : "OFF");
  finding.remedies.push_back(
      {"configure with " + setting,
       build_folder ? shell_join({"cmake", setting, real_path(*build_folder)}) : ""});
}

}  // namespace

void check_missing_target(Finding& finding, const Clue& clue, const Failure& failure) {
  const std::optional<fs::path> build_folder = build_folder_of(failure);
  CmakeCache cache = cmake_cache_of(failure);
  const fs::path source =
      cache.contains("CMAKE_HOME_DIRECTORY") ? cache["CMAKE_HOME_DIRECTORY"] : ".";
  if (!is_file(source / "CMakeLists.txt")) {
    return;
  }
  const CmakeProject project(source);
  const std::optional<CmakeCall> definition = project.definition_of_target(clue.subject);
  if (!definition) {
    finding.observe(project.is_whole() ? "no CMake file of this project defines it by that name"
                                       : "no CMake file that was read defines it; " +
                                             note_on_partial_search(real_path(source)));
    if (const std::size_t colons = clue.subject.find("::"); colons != std::string::npos) {
      finding.remedies.push_back({format(
          "check that find_package finds the package of {}:: before the target is used, and in "
          "a version that has this target",
          clue.subject.substr(0, colons))});
    }
    return;
  }
  finding.observe("it is defined at " + place_of(*definition));
  std::vector<CmakeCall> steps = project.route_to(definition->file);
  if (steps.empty() && definition->file != real_path(source / "CMakeLists.txt")) {
    finding.observe("no include() or add_subdirectory() refers to that file");
  }
  steps.insert(steps.begin(), *definition);
  for (const CmakeCall& step : steps) {
    if (!step.conditions.empty()) {
      finding.observe(format("{} {} only if {}", place_of(step),
                             &step == &steps.front() ? "defines it" : "reaches that file",
                             join(step.conditions, " and ")));
    }
    for (const std::string& condition : step.conditions) {
      for (const Switch& needed : switches_in(condition)) {
        advise_on_switch(finding, needed, project, build_folder);
      }
    }
  }
}

}  // namespace underpin
