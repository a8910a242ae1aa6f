#include "machine/package_manager.h"

#include "knowledge/embedded.h"
#include "knowledge/providers.h"

namespace underpin {
namespace {

const std::vector<TomlTable>& known_managers() {
  static const std::vector<TomlTable> all = embedded_table("distributions.toml").tables("manager");
  return all;
}

const TomlTable* manager_table(const std::string& program) {
  const auto found = std::ranges::find(
      known_managers(), program, [](const TomlTable& table) { return table.text("program"); });
  return found == known_managers().end() ? nullptr : &*found;
}

}  // namespace

PackageManager PackageManager::find(const Environment& environment) {
  for (const TomlTable& table : known_managers()) {
    if (environment.find_program(table.text("program"))) {
      return called(table.text("program"));
    }
  }
  return {};
}

PackageManager PackageManager::called(const std::string& program) {
  const TomlTable* table = manager_table(program);
  return table == nullptr ? PackageManager()
                          : PackageManager{program, table->text("install"), table->text("search"),
                                           table->text_or("names", "")};
}

Strings PackageManager::known_packages(const std::string& name) const {
  return names.empty() ? Strings() : underpin::known_packages(name, names);
}

std::string PackageManager::capability_for(const Need& need) const {
  const TomlTable* table = manager_table(program);
  const std::string_view kind =
      need.kind == Need::Kind::program ? "program-file" : need_kinds.of(need.kind);
  return table == nullptr ? "" : replace_all(table->text_or(kind, ""), "{}", need.name);
}

std::optional<fs::path> find_conda_tool(const Environment& environment) {
  // After `conda init`, the name is a shell function and only these variables show the program.
  for (const std::string& name :
       Strings{"micromamba", environment.get("MAMBA_EXE").value_or(""), "mamba", "conda",
               environment.get("CONDA_EXE").value_or("")}) {
    if (auto program = environment.find_program(name)) {
      return program;
    }
  }
  return std::nullopt;
}

}  // namespace underpin
