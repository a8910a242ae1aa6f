#include "python/literals.h"

#include "base/text.h"

namespace underpin {
namespace {

class LiteralReader {
 public:
  explicit LiteralReader(std::string_view text) : rest_(text) {}

  /// In a dictionary, keys and values take turns.
  std::vector<Json> read_values(int depth, bool& has_keys) {
    std::vector<Json> values;
    while (std::optional<Json> value = read_value(depth)) {
      values.push_back(std::move(*value));
      if (take(":")) {
        has_keys = true;
      } else if (!take(",")) {
        break;
      }
    }
    return values;
  }

 private:
  static constexpr int deepest = 8;

  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    const bool is_there = rest_.starts_with(token);
    rest_.remove_prefix(is_there ? token.size() : 0);
    return is_there;
  }

  std::optional<Json> read_value(int depth) {
    for (const std::string_view quote : {"'", "\""}) {
      if (take(quote)) {
        return read_string(quote.front());
      }
    }
    for (const std::string_view brackets : {"[]", "()", "{}"}) {
      if (depth < deepest && take(brackets.substr(0, 1))) {
        return read_collection(brackets.substr(1), depth + 1);
      }
    }
    if (const bool is_true = take("True"); is_true || take("False")) {
      return Json(is_true);
    }
    return take("None") ? std::optional(Json()) : std::nullopt;
  }

  /// In a path, repr() escapes little but quotes and backslashes.
  std::optional<Json> read_string(char quote) {
    std::string text;
    for (std::size_t at = 0; at < rest_.size(); ++at) {
      if (rest_[at] == quote) {
        rest_.remove_prefix(at + 1);
        return Json(text);
      }
      at += rest_[at] == '\\' ? 1U : 0U;
      text += rest_.substr(at, 1);
    }
    return std::nullopt;
  }

  std::optional<Json> read_collection(std::string_view end, int depth) {
    bool has_keys = false;
    const std::vector<Json> values = read_values(depth, has_keys);
    if (!take(end)) {
      return std::nullopt;
    }
    if (!has_keys && !(values.empty() && end == "}")) {
      return Json::array(values);
    }
    std::vector<Json::Member> members;
    for (std::size_t key = 0; key + 1 < values.size(); key += 2) {
      members.emplace_back(values[key].text(), values[key + 1]);
    }
    return Json::object(members);
  }

  std::string_view rest_;
};

}  // namespace

std::vector<Json> read_python_literals(std::string_view text) {
  bool has_keys = false;
  return LiteralReader(text).read_values(0, has_keys);
}

}  // namespace underpin
