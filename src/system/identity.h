#pragma once

#include <string>

#include "base/format.h"

namespace underpin {

/// A path by which this process and its children reach underpin, even after its file is removed.
inline constexpr const char* own_executable = "/proc/self/exe";

std::string host_name();

/// As `uname -r` prints it.
std::string kernel_release();

/// The time in UTC, as 2025-01-31T09:30:00Z.
std::string time_stamp();

/// Sixteen hexadecimal digits that nobody can guess.
std::string random_word();

}  // namespace underpin
