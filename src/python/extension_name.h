#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "elf/elf_file.h"

namespace underpin {

/// The version and build of CPython that an extension module fits.
struct PythonAbi {
  int minor = 0;  ///< the N of Python 3.N
  bool free_threaded = false;

  auto operator<=>(const PythonAbi&) const = default;

  /// From "311", "37m" or "313t", or with a dot after the 3.
  static std::optional<PythonAbi> parse(std::string_view text);

  /// "3.11" or "3.13t", as in the name of the interpreter and of its library folder.
  std::string name() const;
};

/// The parts of a file name such as `_core.cpython-311-x86_64-linux-gnu.so` or `_core.abi3.so`.
struct ExtensionName {
  /// In the order in which Python tries them.
  enum class Tag { cpython, abi3, abi3t, none };

  std::string module;
  Tag tag = Tag::none;
  std::optional<PythonAbi> abi = {};  ///< for Tag::cpython
  std::string platform = {};          ///< "x86_64-linux-gnu"; may be empty

  /// Nothing for a name that no CPython 3 would try.
  static std::optional<ExtensionName> parse(std::string_view file_name);

  /// Whether `python` tries a file of this name, if the platform is its own.
  bool is_tried_by(PythonAbi python) const;

  /// Those that do: "3.11" or "3.15 or newer".
  std::string wanted_python() const;
};

/// The release that brought `.abi3t.so`, platforms after `.abi3`, PyModExport_ and .start files.
inline constexpr PythonAbi python_3_15{15};

/// Whether `file` has a function that `python` calls to import `module`.
bool has_entry_point(const ElfFile& file, const std::string& module,
                     PythonAbi python = python_3_15);

}  // namespace underpin
