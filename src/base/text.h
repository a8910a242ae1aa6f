#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace underpin {

using Strings = std::vector<std::string>;

/// The pieces between any of `separators`, empty ones too. They point into `text`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// The pieces between runs of white space. They point into `text`.
std::vector<std::string_view> words(std::string_view text);

std::string join(const Strings& pieces, std::string_view separator);

/// "a, b, c and 4 more".
std::string join_first(const Strings& pieces, std::size_t most);

/// For ASCII letters; other bytes stay.
std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

inline bool contains_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

template <typename Range, typename Value>
bool contains(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

template <typename Value>
void append_once(std::vector<Value>& list, Value value) {
  if (!contains(list, value)) {
    list.push_back(std::move(value));
  }
}

/// Whether `text` matches a shell pattern, in which `*` also matches a slash.
bool matches_glob(const std::string& pattern, const std::string& text);
bool matches_any(const Strings& patterns, const std::string& text);

/// Orders runs of digits by value: 3.4.9 comes before 3.4.30.
bool version_less(const std::string& left, const std::string& right);

/// Insertions, deletions, replacements and swaps of neighbours that turn one text into the other.
std::size_t edit_distance(std::string_view from, std::string_view to);

/// Nothing unless all of `text` is a decimal number.
std::optional<std::uint64_t> parse_number(std::string_view text);

/// "1 repair", "2 repairs".
std::string counted(std::size_t count, std::string_view noun);

/// "183 kB", "52.4 MB".
std::string human_size(std::uint64_t bytes);

}  // namespace underpin
