#pragma once

#include <optional>

#include "why/hosts.h"

namespace underpin {

/// A finding if pip would refuse the wheel by its name. Without a `python`, any CPython 3 will do.
std::optional<Finding> check_wheel_tags(const fs::path& wheel, const PythonHost* python,
                                        Loader& loader);

}  // namespace underpin
