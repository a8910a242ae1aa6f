#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"
#include "elf/architecture.h"
#include "python/extension_name.h"

namespace underpin {

/// The tags in a name such as `demo-1.0-cp311-cp311-manylinux_2_28_x86_64.whl`.
struct WheelTags {
  std::optional<PythonAbi> python;  ///< nothing for a wheel that any Python 3 takes
  bool or_later = false;            ///< it keeps to the stable ABI
  std::string platform;
  std::string foreign_python = {};  ///< such as "cp27" or "pp310", if it is for no CPython 3

  /// Nothing for a name without them.
  static std::optional<WheelTags> parse(std::string_view file_name);

  bool fits(PythonAbi abi) const;

  /// On Linux with glibc.
  bool runs_on(const Architecture& architecture) const;
};

/// The projects that a wheel's METADATA requires without any extra, by their normal names.
Strings required_projects(std::string_view metadata);

/// In lower case and with underscores, as the name of a .dist-info folder starts.
std::string normal_project_name(std::string_view name);

}  // namespace underpin
