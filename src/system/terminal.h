#pragma once

#include <optional>
#include <string>

#include "base/error.h"
#include "system/descriptor.h"

namespace underpin {

enum class Stream : int { input = 0, output = 1, error = 2 };

bool is_terminal(Stream stream);

/// Whether the stream has the same destination as standard error.
bool leads_where_errors_do(Stream stream);

/// False if the stream is closed or full.
bool write_to(Stream stream, std::string_view bytes);

/// Why write_to() first failed, if it has. A reader that has left, as `head` does, is no failure.
const std::optional<Error>& failed_write();

/// Opens /dev/null on each standard stream that the caller left closed, so that no file that
/// underpin opens is mistaken for one.
void ensure_standard_streams();

/// A line from standard input, or nothing at its end. Throws Interrupted.
std::optional<std::string> read_input_line();

/// A pseudo-terminal of the size of `like` that passes output through unchanged, if one is free.
std::optional<Pipe> open_pseudo_terminal(Stream like);

/// Gives a pseudo-terminal the size of `from`. True if that changed it.
bool copy_window_size(Stream from, const Descriptor& to);

}  // namespace underpin
