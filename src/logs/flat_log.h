#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "logs/margin.h"
#include "logs/page.h"

namespace underpin {

/// Makes pages of a log as it streams by.
class FlatLog {
 public:
  /// A longer line is taken in pieces of about this size.
  static constexpr std::size_t longest_piece = 65536;

  explicit FlatLog(CommonMargin margin = {}) : margin_(std::move(margin)) {}

  /// Each channel, such as standard output, is cut into lines by itself.
  void append(int channel, std::string_view bytes);

  bool has_full_page() const;

  /// Puts the text so far in `page`, whose memory it takes for the next one.
  void turn_page(LogPage& page);

  /// The same with the last lines, which lack their newline.
  void close(LogPage& page);

  /// The first line that is not UTF-8.
  std::optional<std::size_t> undecodable_line() const { return undecodable_line_; }

 private:
  struct Channel {
    std::string pending;
    bool is_in_long_line = false;
  };

  std::size_t add_simple_lines(std::string_view bytes);
  void take_piece(Channel& channel, std::string_view piece, bool ends_line);
  void add_line(std::string_view line, bool is_first, bool is_last, LineLook look = LineLook::any);
  std::size_t wrap_width() const;
  void rejoin_wrapped_lines();
  void hand_over(LogPage& page);

  std::map<int, Channel> channels_;
  LogPage page_;
  std::size_t first_new_line_ = 0;
  std::size_t line_number_ = 1;
  LogPlace place_;  ///< of the last row
  CommonMargin margin_;
  Outline outline_;
  std::optional<std::size_t> undecodable_line_;
  std::string plain_;
};

}  // namespace underpin
