#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace underpin {

/// The first GCC release whose libstdc++ defines a version such as GLIBCXX_3.4.30.
std::optional<std::string> first_gcc_with(std::string_view version);

/// The same for a standard header of C++17 or later, such as "format".
std::optional<std::string> first_gcc_with_header(const std::string& header);

/// An entry of runtimes.toml.
struct Runtime {
  std::string name;
  std::string symbol;
  Strings sonames;
  std::string harm;
  std::string avoid;
  bool idles = false;
};

const std::vector<Runtime>& known_runtimes();

/// An entry of frameworks.toml.
struct Framework {
  std::string name;
  Strings namespaces;
  Strings packages;
  Strings libraries;
  Strings c_symbols;
};

const std::vector<Framework>& known_frameworks();

/// Null for a symbol that no framework defines.
const Framework* framework_of_symbol(const std::string& symbol);

/// An entry of hosts.toml.
struct PluginHost {
  std::string name;
  Strings signs;
  Strings symbols;
};

/// The kind of program of which `symbol` is a sign; null for any other symbol.
const PluginHost* host_that_defines(const std::string& symbol);

/// The lists of libraries.toml.
bool is_link_only_folder(const std::string& name);
bool is_driver_library(const std::string& soname);
bool has_more_device_code(const std::string& soname);
bool is_opened_on_demand(const std::string& path_in_site);
bool brings_libraries(const std::string& python_project);

}  // namespace underpin
