#include "machine/library_identity.h"

#include "knowledge/libraries.h"

namespace underpin {
namespace {

/// A stub that was copied out of its folder still has hundreds of functions, and no way to reach a
/// device or another library.
bool is_hollow(const ElfFile& file) {
  constexpr std::size_t fewest_driver_functions = 100;
  std::size_t exports = 0;
  file.symbols().for_each_export([&](const Export& /*one*/) { ++exports; });
  return exports >= fewest_driver_functions &&
         std::ranges::none_of(file.imports(), [](const Import& import) {
           return import.name == "ioctl" || import.name == "dlopen" || import.name == "syscall";
         });
}

}  // namespace

bool is_another_abi(std::string_view soname, std::string_view name) {
  if (soname == name) {
    return false;
  }
  const std::string own = format("{}.", soname);
  const std::string wanted = format("{}.", name);
  const std::string stem = library_stem(std::string(name));
  return !stem.empty() && stem == library_stem(std::string(soname)) && !own.starts_with(wanted) &&
         !wanted.starts_with(own);
}

bool is_link_stub(const fs::path& path, const ElfFile& file, const Root& root) {
  return std::ranges::any_of(root.real_path(path).parent_path(), is_link_only_folder) ||
         (is_driver_library(std::string(file.soname())) && is_hollow(file));
}

std::string library_stem(const std::string& name) {
  if (name.ends_with(".so")) {
    return name;
  }
  const std::size_t at = name.find(".so.");
  return at == std::string::npos ? "" : name.substr(0, at + 3);
}

}  // namespace underpin
