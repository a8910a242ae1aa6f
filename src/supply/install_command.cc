#include "supply/install_command.h"

#include "base/escape.h"
#include "base/pattern.h"
#include "knowledge/embedded.h"
#include "knowledge/providers.h"
#include "packages/apt.h"
#include "system/process.h"

namespace underpin {
namespace {

const TomlTable& distributions() {
  static const TomlTable table = embedded_table("distributions.toml");
  return table;
}

std::optional<TomlTable> package_manager(const Environment& environment) {
  for (const TomlTable& manager : distributions().tables("manager")) {
    if (environment.find_program(manager.text("program"))) {
      return manager;
    }
  }
  return std::nullopt;
}

/// Text from a log must not become an option or a pattern of the package manager.
bool is_inert_name(const std::string& name) {
  static const Pattern plain(R"(^\w[\w.+/-]*$)");
  return plain.found_in(name);
}

Remedy installing(const TomlTable& manager, const std::string& what) {
  return {"for good, install the package",
          manager.text("program") == "apt-get"
              ? sudo_apt_install(what)
              : format("sudo {} {}", manager.text("install"), what),
          true};
}

}  // namespace

std::optional<Remedy> install_known_package(const std::string& name,
                                            const Environment& environment) {
  const auto manager = package_manager(environment);
  const std::string program = manager ? manager->text("program") : "";
  if (program != "apt-get" && program != "dnf" && program != "yum") {
    return std::nullopt;
  }
  const Strings packages = known_packages(name, program == "apt-get" ? "apt" : "dnf");
  return packages.empty() ? std::nullopt
                          : std::optional(installing(*manager, shell_join(packages)));
}

std::optional<Remedy> install_package_with(const Need& need, const Environment& environment) {
  if (const auto command = known_apt_install_command(need, environment)) {
    return Remedy{"for good, install the package", *command, true};
  }
  if (auto known = install_known_package(need.name, environment)) {
    return known;
  }
  const auto manager = package_manager(environment);
  const std::string_view kind =
      need.kind == Need::Kind::program ? "program-file" : need_kinds.of(need.kind);
  const std::string capability = manager ? manager->text_or(kind, "") : "";
  if (capability.empty() || !is_inert_name(need.name)) {
    return std::nullopt;
  }
  return installing(*manager, shell_quote(replace_all(capability, "{}", need.name)));
}

std::optional<Remedy> search_packages_for(const std::string& file, const Environment& environment) {
  const auto manager = package_manager(environment);
  if (!manager || !is_inert_name(file)) {
    return std::nullopt;
  }
  const bool needs_pattern = manager->text("search").ends_with("provides");
  return Remedy{
      "find the package that has it",
      format("{} {}", manager->text("search"), shell_quote((needs_pattern ? "*/" : "") + file))};
}

std::optional<Remedy> install_gcc(const std::string& major, const Environment& environment) {
  const std::string package = "g++-" + major;
  if (environment.find_program("apt-cache") && is_inert_name(package) &&
      contains_text(
          capture({{"apt-cache", "pkgnames", package}, helper_environment(environment)}).output,
          package + '\n')) {
    return Remedy{format("install GCC {} beside the default", major),
                  "sudo apt-get install " + package, true};
  }
  for (const char* solver : {"micromamba", "mamba", "conda"}) {
    if (environment.find_program(solver)) {
      return Remedy{
          format("install GCC {} in an environment of its own", major),
          shell_join({solver, "create", "-n", "gcc" + major, "-c", "conda-forge", "gxx=" + major})};
    }
  }
  return std::nullopt;
}

}  // namespace underpin
