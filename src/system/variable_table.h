#pragma once

#include <cstddef>

// The table in probes/variables.cc. An entry is one of the two letters below, a name, NUL, a value
// and NUL. A NUL in place of the letter ends the table.

/// What the table starts with until it is filled in.
#define UNDERPIN_TABLE_MARK "the variables of underpin's prefix"

namespace underpin {

inline constexpr std::size_t variable_table_size = 16384;

inline constexpr char variable_is_single = '=';  ///< it is set unless the user has set it
inline constexpr char variable_is_list = '+';    ///< the value goes to its end

}  // namespace underpin
