#pragma once

#include <functional>

#include "base/toml.h"
#include "model/advice.h"

namespace underpin {

/// Makes the pattern at a key of a table, or an empty one if the table lacks the key.
using ConditionReader = std::function<LazyPattern(const TomlTable& table, std::string_view key)>;

/// Advice names conda's compilers as they are called on x86-64, such as gxx_linux-64. This gives
/// them the names that they have on this machine.
std::string with_host_packages(std::string_view advice);

/// The keys `remedies` and `avoid`, which causes and signatures share.
Guidance read_guidance(const TomlTable& table, const ConditionReader& condition);

}  // namespace underpin
