#include "base/escape.h"

#include <array>
#include <bit>
#include <cctype>

#include "base/format.h"

namespace underpin {
namespace {

bool is_harmless(char32_t code) {
  const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool layout = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return !control && !layout;
}

struct Character {
  char32_t code = 0;
  std::size_t length = 0;  ///< 0 if the bytes are not UTF-8
};

Character first_character(std::string_view text) {
  constexpr std::array<char32_t, 5> smallest_of_length = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) {
    return {lead, 1};
  }
  if (length == 1 || length > 4 || length > text.size()) {
    return {};
  }
  char32_t code = lead & (0xffU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) {
      return {};
    }
    code = (code << 6U) | static_cast<char32_t>(byte & 0x3f);
  }
  const bool invalid = (code >= 0xd800 && code <= 0xdfff) || code > 0x10ffff;
  return code >= smallest_of_length.at(length) && !invalid ? Character{code, length} : Character();
}

/// The length of the harmless character that `text` starts with, or 0.
std::size_t harmless_length(std::string_view text) {
  const Character first = first_character(text);
  return is_harmless(first.code) ? first.length : 0;
}

}  // namespace

bool is_utf8(std::string_view text) {
  for (std::size_t length = 1; !text.empty() && length > 0; text.remove_prefix(length)) {
    length = first_character(text).length;
  }
  return text.empty();
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(text);
  }
  std::string result;
  while (!text.empty()) {
    const std::size_t length = harmless_length(text);
    if (length > 0) {
      result += text.substr(0, length);
    } else if (text.front() == '\t') {
      result += ' ';
    } else {
      result += format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string shell_quote(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains(std::string_view("_-+=%@:,./"), c);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) {
    return std::string(word);
  }
  return format("'{}'", replace_all(word, "'", "'\\''"));
}

std::string shell_join(const Strings& arguments) {
  Strings quoted;
  for (const std::string& argument : arguments) {
    quoted.push_back(shell_quote(argument));
  }
  return join(quoted, " ");
}

std::string shell_append(std::string_view variable, std::string_view folder) {
  return format(R"(export {0}="${{{0}:+${0}:}}"{1})", variable, shell_quote(folder));
}

std::string shell_prepend(std::string_view variable, std::string_view folder) {
  return format(R"(export {0}={1}"${{{0}:+:${0}}}")", variable, shell_quote(folder));
}

}  // namespace underpin
