#pragma once

#include <string_view>
#include <vector>

#include "base/json.h"

namespace underpin {

/// The values at the start of `text`, as Python's repr() writes them, with commas between. It reads
/// strings, booleans, None, dictionaries, and lists, tuples and sets, which all become arrays. It
/// stops at anything else.
std::vector<Json> read_python_literals(std::string_view text);

}  // namespace underpin
