#include "base/pattern.h"
#include "base/toml.h"
#include "builds/declared.h"

namespace underpin {
namespace {

/// The module of a requirement such as "Cython>=0.29". Empty if a marker makes it conditional.
std::string module_of_requirement(const std::string& requirement) {
  static const Pattern name(R"(^\s*([A-Za-z][\w-]*)[^;]*$)");
  static const std::map<std::string, std::string> other_names = {
      {"cython", "Cython"},
      {"meson_python", "mesonpy"},
      {"oldest_supported_numpy", "numpy"},
      {"poetry_core", "poetry.core"},
      {"pyyaml", "yaml"},
      {"scikit_build", "skbuild"}};
  const Strings found = name.find_all(requirement);
  const std::string module = found.empty() ? "" : replace_all(lower_case(found.front()), "-", "_");
  return other_names.contains(module) ? other_names.at(module) : module;
}

}  // namespace

Declarations declared_for_python(const fs::path& folder) {
  static const Pattern list(
      R"((?m)^\[build-system\][^\[]*^requires\s*=\s*(\[(?:"[^"]*"|'[^']*'|#[^\n]*|[^\]"'#])*\]))");
  Declarations declared;
  for (const std::string& text : list.find_all(read_build_file(folder / "pyproject.toml"))) {
    for (const std::string& requirement :
         TomlTable::parse("requires = " + text, "pyproject.toml").texts("requires")) {
      if (const std::string module = module_of_requirement(requirement); !module.empty()) {
        declared.push_back({{Need::Kind::python_module, module}, true});
      }
    }
  }
  return declared;
}

}  // namespace underpin
