#include "diagnose/checks/installed_tools.h"

#include "diagnose/checks/build_folder.h"

namespace underpin {

ToolCopies copies_of_tool(const std::string& name, const Failure& failure) {
  constexpr std::array well_known = {"autoconf", "automake", "bison", "clang", "cmake", "g++",
                                     "gcc",      "gfortran", "meson", "ninja", "nvcc",  "swig"};
  if (!contains(well_known, name)) {
    return {};
  }
  ToolCopies tools = find_tools({name}, {failure.environment, time_to_answer, Prober::Cache::off});
  std::erase_if(tools, [](const Tool& tool) { return tool.version.empty(); });
  return tools;
}

ToolCopies list_tools(Finding& finding, const std::string& name, const Failure& failure) {
  constexpr std::size_t most_tools_named = 5;
  ToolCopies tools = copies_of_tool(name, failure);
  Strings names;
  for (const Tool& tool : tools) {
    names.push_back(format("{} ({})", tool.path, tool.version));
  }
  if (!names.empty()) {
    finding.observe(format("on this machine: {}", join_first(names, most_tools_named)));
  }
  return tools;
}

ToolCopies tools_that(ToolCopies tools,
                      const std::function<bool(const std::string& version)>& fits) {
  std::erase_if(tools, [&](const Tool& tool) { return !fits(tool.version); });
  std::ranges::stable_sort(tools, [](const Tool& one, const Tool& other) {
    return version_less(other.version, one.version);
  });
  return tools;
}

Effects effects_of_using_gcc(Exposure::Base base, const fs::path& folder,
                             const std::string& file_name, const Failure& failure) {
  const std::string c_name = replace_all(file_name, "g++", "gcc");
  Effects effects{{{"PATH",
                    Exposure::Mode::prepend,
                    base,
                    folder,
                    {file_name, file_name, c_name, c_name},
                    {"g++", "c++", "gcc", "cc"}}}};
  for (const auto& [variable, name] : {std::pair("CC", "gcc"), std::pair("CXX", "g++")}) {
    if (failure.environment.get(variable)) {
      effects.exposures.push_back(Exposure::setting(variable, name));
    }
  }
  refresh_cache(effects,
                {"CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER", "CMAKE_C*_COMPILER_AR",
                 "CMAKE_C*_COMPILER_RANLIB"},
                failure);
  return effects;
}

Need conda_program(const std::string& name, const std::string& package,
                   const std::string& versions) {
  return {.kind = Need::Kind::program,
          .name = name,
          .conda_package = package,
          .conda_versions = versions};
}

}  // namespace underpin
