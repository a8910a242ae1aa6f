#include "base/expression_reader.h"

#include <array>
#include <cctype>
#include <charconv>

#include "base/text.h"

namespace underpin {
namespace {

using AtomKind = ExpressionReader::Atom::Kind;

bool has_a_meaning(char byte) {
  static constexpr auto table = [] {
    std::array<bool, 256> signs = {};
    for (const char sign : std::string_view(R"(\^$.|?*+()[]{})")) {
      signs.at(static_cast<unsigned char>(sign)) = true;
    }
    return signs;
  }();
  return table.at(static_cast<unsigned char>(byte));
}

/// Of "{2}" or "{0,9}". A brace that starts anything else is literal.
std::size_t count_length(std::string_view text) {
  if (text.size() < 3 || text[0] != '{' || text[1] < '0' || text[1] > '9') {
    return 0;
  }
  const std::size_t end = text.find_first_not_of("0123456789,", 1);
  return end != std::string_view::npos && text[end] == '}' ? end + 1 : 0;
}

}  // namespace

std::string_view ExpressionReader::take_plain_run() {
  const auto length =
      static_cast<std::size_t>(std::ranges::find_if(rest_, has_a_meaning) - rest_.begin());
  const std::string_view run = rest_.substr(0, length - std::min<std::size_t>(length, 1));
  rest_.remove_prefix(run.size());
  return run;
}

ExpressionReader::Atom ExpressionReader::take_atom() {
  const char byte = take_byte();
  switch (byte) {
    case '(':
      return opening();
    case '[':
      return byte_class();
    case '\\':
      return escape();
    case '.':
      return {AtomKind::unlisted};
    case '^':
    case '$':
      return {AtomKind::position};
    default:
      return {AtomKind::listed, {byte}};
  }
}

ExpressionReader::Repeat ExpressionReader::take_repeat() {
  Repeat repeat = Repeat::at_least_once;
  if (take('?')) {
    repeat = Repeat::at_most_once;
  } else if (take('*')) {
    repeat = Repeat::any_number;
  } else if (const std::size_t length = count_length(rest_)) {
    repeat = rest_[1] == '0' ? Repeat::any_number : repeat;
    rest_.remove_prefix(length);
  } else if (!take('+')) {
    return Repeat::once;
  }
  take('?');
  return repeat;
}

char ExpressionReader::take_byte() {
  const char byte = rest_.empty() ? '\0' : rest_.front();
  rest_.remove_prefix(rest_.empty() ? 0 : 1);
  return byte;
}

/// Returns the one of `ends` that it found.
char ExpressionReader::skip_past(std::string_view ends) {
  rest_ = {std::ranges::find_first_of(rest_, ends), rest_.end()};
  return take_byte();
}

ExpressionReader::Atom ExpressionReader::opening() {
  return {take('?') && skip_past(":>)") == ')' ? AtomKind::flags : AtomKind::group};
}

ExpressionReader::Atom ExpressionReader::byte_class() {
  bool is_listed = !take('^');
  std::string bytes = take(']') ? "]" : "";
  while (!rest_.empty() && !take(']')) {
    if (rest_.starts_with("[:")) {
      skip_past("]");
      is_listed = false;
    } else if (take('\\')) {
      const Atom escaped = escape();
      is_listed = is_listed && escaped.kind == AtomKind::listed;
      bytes += escaped.bytes;
    } else {
      bytes += take_byte();
      is_listed = is_listed && bytes.back() != '-';
    }
  }
  return is_listed ? Atom{AtomKind::listed, std::move(bytes)} : Atom{AtomKind::unlisted};
}

ExpressionReader::Atom ExpressionReader::escape() {
  const char byte = take_byte();
  if (byte == 'x' && rest_.size() >= 2 && !rest_.starts_with('{')) {
    unsigned char code = 0;
    const std::string_view digits = rest_.substr(0, 2);
    std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
    rest_.remove_prefix(2);
    return {AtomKind::listed, {static_cast<char>(code)}};
  }
  if (byte == 'n' || std::isalnum(static_cast<unsigned char>(byte)) == 0) {
    return {AtomKind::listed, {byte == 'n' ? '\n' : byte}};
  }
  if (contains(std::string_view("bBAz"), byte)) {
    return {AtomKind::position};
  }
  if (!contains(std::string_view("dDsSwWtr"), byte)) {
    rest_.remove_prefix(rest_.size());
    has_given_up_ = true;
  }
  return {AtomKind::unlisted};
}

}  // namespace underpin
