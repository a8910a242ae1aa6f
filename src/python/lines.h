#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace underpin {

struct LogicalLine {
  std::size_t indent = 0;
  /// Without comments and line breaks. A string is cut down to its first letters and digits
  /// between double quotes, so nothing in it can be taken for code.
  std::string_view code;
};

/// Splits Python source into statements that may span lines, as its tokenizer does.
class LogicalLines {
 public:
  explicit LogicalLines(std::string_view text);

  /// The next line that holds code. Its text lasts until the next call.
  std::optional<LogicalLine> next();

 private:
  void read_code();
  void read_string();
  void skip(std::size_t count) { rest_.remove_prefix(std::min(count, rest_.size())); }

  std::string_view rest_;
  std::string code_;
};

}  // namespace underpin
