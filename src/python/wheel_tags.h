#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"
#include "elf/architecture.h"
#include "python/extension_name.h"

namespace underpin {

/// The tags in a name such as `demo-1.0-cp311-cp311-manylinux_2_28_x86_64.whl`, judged as pip does.
/// Each of the three fields is a list with dots, and a wheel has every combination of them.
struct WheelTags {
  Strings pythons;
  Strings abis;
  Strings platforms;

  /// Nothing for a name without them.
  static std::optional<WheelTags> parse(std::string_view file_name);

  /// The N of the oldest glibc 2.N on which one of the platforms is accepted; 0 if any will do.
  /// Nothing if the wheel is for another CPU or system.
  std::optional<int> oldest_glibc(const Architecture& architecture) const;

  /// Whether `python` accepts one of the combinations.
  bool fit(PythonAbi python, bool is_debug_build, const Architecture& architecture,
           int glibc_minor) const;

  /// "3.11" or "3.9 or newer, with the GIL". Empty if the wheel is for no CPython 3.
  std::string wanted_python() const;
};

}  // namespace underpin
