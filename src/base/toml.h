#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace underpin {

/// A table of a TOML document. It hides toml++, which is slow to compile.
/// A value that is required and absent, or has the wrong type, is an Error with file and line.
class TomlTable {
 public:
  static TomlTable parse(std::string_view text, std::string_view file_name);

  bool has(std::string_view key) const;

  std::string text(std::string_view key) const;
  std::string text_or(std::string_view key, std::string_view fallback) const;
  std::int64_t integer(std::string_view key) const;
  TomlTable table(std::string_view key) const;

  /// These read an absent key as false or as an empty list.
  bool flag(std::string_view key) const;
  Strings texts(std::string_view key) const;
  std::vector<TomlTable> tables(std::string_view key) const;

  /// The enumerator that `names` spells as the text at `key`.
  template <typename Names>
  auto choice(std::string_view key, const Names& names) const {
    return enumerator(key, text(key), names);
  }

  /// The same for each text of a list.
  template <typename Names>
  auto choices(std::string_view key, const Names& names) const {
    std::vector<decltype(choice(key, names))> values;
    for (const std::string& name : texts(key)) {
      values.push_back(enumerator(key, name, names));
    }
    return values;
  }

  /// Refuses a document whose `format` is not from 1 to `version`.
  void require_format(std::int64_t version) const;

  /// Refuses any other key, which would be a misspelling that is silently ignored.
  void allow_only(std::initializer_list<std::string_view> keys) const;

  /// "file:line" of the table.
  std::string place() const;

  /// An Error that points at `key`, or at the table if it has no such key.
  Error error(std::string_view key, std::string_view problem) const;

 private:
  struct Node;

  template <typename Names>
  auto enumerator(std::string_view key, const std::string& name, const Names& names) const {
    const auto value = names.parse(name);
    if (!value) {
      Strings known;
      for (const auto& [unused, spelling] : names.entries) {
        known.emplace_back(spelling);
      }
      throw error(key, format("`{}` is not one of {}", name, join_first(known, 10)));
    }
    return *value;
  }

  explicit TomlTable(Node node);

  std::shared_ptr<const Node> node_;
};

/// `text` as a TOML string on one line.
std::string toml_quote(std::string_view text);
std::string toml_list(const Strings& texts);

}  // namespace underpin
