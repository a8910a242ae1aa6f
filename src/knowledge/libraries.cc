#include "knowledge/libraries.h"

#include "elf/demangle.h"
#include "knowledge/embedded.h"

namespace underpin {
namespace {

Strings library_patterns(std::string_view key) {
  static const TomlTable lists = embedded_table("libraries.toml");
  return lists.texts(key);
}

}  // namespace

std::optional<std::string> first_gcc_with(std::string_view version) {
  static const std::vector<TomlTable> rows = embedded_table("libstdcxx.toml").tables("versions");
  for (const TomlTable& row : rows) {
    if (row.text("tag") == version) {
      return row.text("gcc");
    }
  }
  return std::nullopt;
}

std::optional<std::string> first_gcc_with_header(const std::string& header) {
  for (const TomlTable& row : embedded_table("standard_headers.toml").tables("release")) {
    if (contains(row.texts("headers"), header)) {
      return row.text("gcc");
    }
  }
  return std::nullopt;
}

const std::vector<Runtime>& known_runtimes() {
  static const std::vector<Runtime> runtimes = [] {
    std::vector<Runtime> read;
    for (const TomlTable& row : embedded_table("runtimes.toml").tables("runtime")) {
      row.allow_only({"name", "symbol", "sonames", "harm", "avoid", "idles", "source"});
      read.push_back({row.text("name"), row.text("symbol"), row.texts("sonames"), row.text("harm"),
                      row.text_or("avoid", ""), row.flag("idles")});
    }
    return read;
  }();
  return runtimes;
}

const std::vector<Framework>& known_frameworks() {
  static const std::vector<Framework> frameworks = [] {
    std::vector<Framework> read;
    for (const TomlTable& row : embedded_table("frameworks.toml").tables("framework")) {
      row.allow_only({"name", "namespaces", "packages", "libraries", "c_symbols", "source"});
      read.push_back({row.text("name"), row.texts("namespaces"), row.texts("packages"),
                      row.texts("libraries"), row.texts("c_symbols")});
    }
    return read;
  }();
  return frameworks;
}

const Framework* framework_of_symbol(const std::string& symbol) {
  const std::string name = qualified_name(demangle(symbol));
  for (const Framework& framework : known_frameworks()) {
    if (contains(name, ':') ? contains(framework.namespaces, name.substr(0, name.find(':')))
                            : matches_any(framework.c_symbols, symbol)) {
      return &framework;
    }
  }
  return nullptr;
}

const PluginHost* host_that_defines(const std::string& symbol) {
  static const std::vector<PluginHost> hosts = [] {
    std::vector<PluginHost> read;
    for (const TomlTable& row : embedded_table("hosts.toml").tables("host")) {
      row.allow_only({"name", "signs", "symbols"});
      read.push_back({row.text("name"), row.texts("signs"), row.texts("symbols")});
    }
    return read;
  }();
  const auto found = std::ranges::find_if(
      hosts, [&](const PluginHost& host) { return matches_any(host.signs, symbol); });
  return found == hosts.end() ? nullptr : &*found;
}

bool is_link_only_folder(const std::string& name) {
  static const Strings patterns = library_patterns("link_only_folders");
  return matches_any(patterns, name);
}

bool is_driver_library(const std::string& soname) {
  static const Strings patterns = library_patterns("driver_libraries");
  return matches_any(patterns, soname);
}

bool has_more_device_code(const std::string& soname) {
  static const Strings patterns = library_patterns("more_device_code");
  return matches_any(patterns, soname);
}

bool is_opened_on_demand(const std::string& path_in_site) {
  static const Strings patterns = library_patterns("on_demand");
  return matches_any(patterns, path_in_site);
}

bool brings_libraries(const std::string& python_project) {
  static const Strings patterns = library_patterns("projects_with_libraries");
  return matches_any(patterns, python_project);
}

}  // namespace underpin
