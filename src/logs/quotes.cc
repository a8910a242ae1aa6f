#include "logs/quotes.h"

#include <cctype>

#include "base/anchors.h"

namespace underpin {
namespace {

constexpr std::size_t quote_margin = 200;
constexpr std::size_t longest_quote = 600;

std::size_t end_of_message(std::string_view text, std::size_t end) {
  constexpr int most_lines = 3;
  for (int line = 0; line < most_lines && end + 1 < text.size(); ++line) {
    const std::string_view next = text.substr(end + 1);
    if (next.starts_with("Call Stack") || next.starts_with("-- ") ||
        next.starts_with("CMake Error") || next.starts_with("CMake Warning")) {
      break;
    }
    end = line_end(text, end + 1, quote_margin);
  }
  return end;
}

}  // namespace

bool announces_message(const Mark& mark, std::string_view text) {
  return text.substr(mark.begin).starts_with("CMake Error") &&
         text[line_end(text, mark.end - 1, quote_margin) - 1] == ':';
}

LogLine quote_of(const Mark& mark, const LogPage& page) {
  const std::string_view text = page.text;
  const std::size_t begin = line_start(text, mark.begin, quote_margin);
  std::size_t end = line_end(text, mark.end - 1, quote_margin);
  const bool goes_on =
      announces_message(mark, text) || text.substr(begin, end - begin).ends_with("error:");
  end = std::min(goes_on ? end_of_message(text, end) : end, begin + longest_quote);
  const bool starts_line = begin == 0 || text[begin - 1] == '\n';
  const bool ends_line = end == text.size() || text[end] == '\n';
  LogLine quote{mark.place.line, starts_line ? "" : "..."};
  quote.text.append(text.substr(begin, end - begin)).append(ends_line ? "" : "...");
  for (std::size_t at = 0; (at = quote.text.find('\n', at)) != std::string::npos;) {
    quote.text[at] = ' ';
  }
  return quote;
}

std::vector<LogLine> lines_before(std::size_t offset, std::size_t first_row, std::size_t count,
                                  const LogPage& page) {
  static const Pattern has_words(R"([\w\x80-\xff])");
  std::vector<LogLine> lines;
  for (std::size_t end = line_start(page.text, offset, offset); end > 1 && lines.size() < count;) {
    const std::size_t begin = line_start(page.text, end - 1, end);
    const LogPlace place = page.place_of(begin);
    if (place.row <= first_row) {
      break;
    }
    if (has_words.found_in(std::string_view(page.text).substr(begin, end - begin))) {
      lines.insert(lines.begin(), quote_of({{.begin = begin, .end = end - 1}, place}, page));
    }
    end = begin;
  }
  return lines;
}

bool mentions(const Mark& mark, std::string_view text, std::string_view word) {
  const std::size_t begin = line_start(text, mark.begin, quote_margin);
  std::size_t end = line_end(text, mark.end, longest_quote);
  if (text[end - 1] == ':') {
    end = line_end(text, end + 1, longest_quote);
  }
  const std::string_view said = text.substr(begin, end - begin);
  const auto is_edge = [&](auto place) {
    return place < said.begin() || place == said.end() ||
           (std::isalnum(static_cast<unsigned char>(*place)) == 0 && *place != '/');
  };
  for (std::string_view rest = said; !word.empty();) {
    const auto found = std::ranges::search(rest, word, {}, fold_byte, fold_byte);
    if (found.empty()) {
      break;
    }
    if ((found.begin() == said.begin() || is_edge(found.begin() - 1)) && is_edge(found.end())) {
      return true;
    }
    rest = {found.begin() + 1, rest.end()};
  }
  return false;
}

}  // namespace underpin
