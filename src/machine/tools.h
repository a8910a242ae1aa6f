#pragma once

#include "machine/prober.h"

namespace underpin {

/// One installed copy of a compiler, a build tool or Python.
struct Tool {
  std::string family;  ///< its plain name
  fs::path path;
  std::string version;      ///< empty if it does not start
  bool is_default = false;  ///< it is what the family's plain name, or python3, runs
};

using ToolCopies = std::vector<Tool>;

inline constexpr auto tool_families = std::to_array<std::string_view>(
    {"gcc", "g++", "gfortran", "clang", "clang++", "cmake", "python", "nvcc"});

/// Every copy on PATH and in the places where software is kept, also those with a version or a
/// target in their name. Each is asked for its version. Within a family the default comes first.
/// A project's own programs are left out; see ProjectCode.
ToolCopies find_tools(const Strings& families, const Prober& prober);

inline ToolCopies observe_tools(const Prober& prober) {
  return find_tools({tool_families.begin(), tool_families.end()}, prober);
}

/// What choose_python() gives without a command, and without the relative entries of PATH.
std::optional<fs::path> default_python(Environment environment);

/// The version in what a tool prints for --version; empty if there is none.
std::string version_in_banner(std::string_view banner);

ToolCopies tools_of(const ToolCopies& tools, std::string_view family);
std::optional<Tool> default_tool(const ToolCopies& tools, std::string_view family);

/// The absolute entries of PATH.
Paths program_folders(const Environment& environment);

/// The first program of that name in them, or the one behind it if that is a shim of pyenv.
std::optional<fs::path> first_on_path(std::string_view name, const Environment& environment);

/// What a program prints for `flag`, remembered until the program changes.
Trial ask_banner(const fs::path& program, const std::string& flag, const Prober& prober);

}  // namespace underpin
