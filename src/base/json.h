#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace underpin {

/// An immutable JSON value. It hides nlohmann-json, which is slow to compile.
class Json {
 public:
  using Member = std::pair<std::string, Json>;
  enum class Type { null, boolean, number, text, array, object };

  /// null
  Json();
  Json(bool value);
  Json(std::int64_t value);
  Json(std::string_view text);
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(const std::string& text) : Json(std::string_view(text)) {}
  template <std::integral Integer>
  Json(Integer value) : Json(static_cast<std::int64_t>(value)) {}
  template <typename Content>
  Json(const std::optional<Content>& value) : Json(value ? Json(*value) : Json()) {}

  static Json object(const std::vector<Member>& members);
  static Json array(const std::vector<Json>& items);

  /// The array of `convert(item)` for each of `items`.
  template <typename Range, typename Convert>
  static Json array(const Range& items, Convert convert) {
    std::vector<Json> converted;
    converted.reserve(std::size(items));
    for (const auto& item : items) {
      converted.emplace_back(convert(item));
    }
    return array(converted);
  }

  /// Nothing for text that is not JSON, or that nests deeper than 100.
  static std::optional<Json> parse(std::string_view text);

  Type type() const;

  /// Reading is lenient: what is absent or of another type reads as null, empty or zero.
  Json operator[](const std::string& key) const;
  std::vector<Json> items() const;
  std::vector<Member> members() const;
  std::string text() const;
  bool is_true() const;
  std::int64_t integer() const;

  /// A copy in which each text, but no key, has gone through `edit`.
  Json with_texts(std::string (*edit)(std::string_view)) const;

  /// One line of ASCII. Bytes that are not UTF-8 become U+FFFD.
  std::string dump() const;

 private:
  struct Value;
  explicit Json(Value value);

  std::shared_ptr<const Value> value_;
};

/// null for no text.
inline Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace underpin
