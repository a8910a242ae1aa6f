#include "python/lines.h"

#include <array>

#include "base/text.h"

namespace underpin {
namespace {

/// Most of a source file is passed over in runs between a few characters.
class Stops {
 public:
  constexpr explicit Stops(std::string_view characters) {
    for (const char c : characters) {
      is_stop_[static_cast<unsigned char>(c)] = true;
    }
  }

  /// The length of the run before the first of them.
  std::size_t run_in(std::string_view text) const {
    const auto is_stop = [&](unsigned char c) { return is_stop_[c]; };
    return static_cast<std::size_t>(std::find_if(text.begin(), text.end(), is_stop) - text.begin());
  }

 private:
  std::array<bool, 256> is_stop_ = {};
};

constexpr Stops stops_in_code("#\"'\\\n()[]{}");
constexpr Stops stops_in_string("\"'\\\r\n");

std::size_t indent_of(std::string_view line) {
  const auto is_indent = [](char c) { return c == ' ' || c == '\t' || c == '\f'; };
  return static_cast<std::size_t>(std::ranges::find_if_not(line, is_indent) - line.begin());
}

}  // namespace

LogicalLines::LogicalLines(std::string_view text) : rest_(text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  skip(rest_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::optional<LogicalLine> LogicalLines::next() {
  while (!rest_.empty()) {
    const std::size_t indent = indent_of(rest_);
    skip(indent);
    code_.clear();
    read_code();
    if (!trim(code_).empty()) {
      return LogicalLine{indent, code_};
    }
  }
  return std::nullopt;
}

void LogicalLines::read_code() {
  for (std::size_t brackets = 0; !rest_.empty();) {
    const char c = rest_.front();
    if (c == '#') {
      skip(rest_.find('\n'));
    } else if (c == '"' || c == '\'') {
      read_string();
    } else if (c == '\\') {
      skip(rest_.starts_with("\\\r\n") ? 3 : 2);
      code_ += ' ';
    } else if (c == '\n') {
      skip(1);
      if (brackets == 0) {
        return;
      }
      code_ += ' ';
    } else {
      brackets += c == '(' || c == '[' || c == '{' ? 1 : 0;
      brackets -= (c == ')' || c == ']' || c == '}') && brackets > 0 ? 1 : 0;
      const std::size_t length = 1 + stops_in_code.run_in(rest_.substr(1));
      code_ += rest_.substr(0, length);
      skip(length);
    }
  }
}

void LogicalLines::read_string() {
  constexpr std::size_t most_kept = 16;
  const bool is_long = rest_.starts_with(R"(""")") || rest_.starts_with("'''");
  const std::string_view quote = rest_.substr(0, is_long ? 3 : 1);
  skip(quote.size());
  code_ += '"';
  for (std::size_t read = 0; !rest_.empty() && (is_long || rest_.front() != '\n'); ++read) {
    if (rest_.front() == quote.front() && rest_.starts_with(quote)) {
      skip(quote.size());
      break;
    }
    if (read < most_kept && std::isalnum(static_cast<unsigned char>(rest_.front())) != 0) {
      code_ += rest_.front();
    }
    skip(rest_.starts_with("\\\r\n") ? 1 : 0);
    skip(rest_.front() == '\\' || rest_.starts_with("\r\n") ? 2 : 1);
    if (read >= most_kept) {
      skip(stops_in_string.run_in(rest_));
    }
  }
  code_ += '"';
}

}  // namespace underpin
