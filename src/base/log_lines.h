#pragma once

#include <string>
#include <string_view>

namespace underpin {

/// Whether a line is printable ASCII, which normalise_line() would leave as it is.
bool is_plain_line(std::string_view line);

/// A length up to which `text` surely has only plain lines, with no `@` and no `://`. It is much
/// quicker than asking each line.
std::size_t simple_length(std::string_view text);

/// Writes `line` to `plain` in the one form that signatures know: without escape sequences and
/// control bytes other than the carriage return, and with ASCII for each language's quotation
/// marks, full-width colons and no-break spaces.
void normalise_line(std::string_view line, std::string& plain);

/// `line` without its indentation and what others put in front of it: timestamps, ranks, the tags
/// of CI systems, editors and containers, and the marks of a quotation.
std::string_view without_prefixes(std::string_view line);

/// "[12/90] Building ...", or Jenkins's "[Pipeline] ...".
bool is_progress_line(std::string_view line);

/// "  137 | #error ...": a compiler quoting the source, which may say anything.
bool is_quoted_source(std::string_view line);

}  // namespace underpin
