#include "base/toml.h"

#define TOML_ENABLE_FORMATTERS 0  // NOLINT(modernize-macro-to-enum): configures toml++
// toml++ asserts things of its input, such as that `[` starts a key, and only then checks them.
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

namespace underpin {

struct TomlTable::Node {
  std::shared_ptr<const toml::table> document;
  const toml::table* table;
};

TomlTable::TomlTable(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

TomlTable TomlTable::parse(std::string_view text, std::string_view file_name) {
  try {
    const auto document = std::make_shared<const toml::table>(toml::parse(text, file_name));
    return TomlTable(Node{document, document.get()});
  } catch (const toml::parse_error& failure) {
    throw Error(format("{}:{}: {}", file_name, failure.source().begin.line, failure.description()));
  }
}

bool TomlTable::has(std::string_view key) const { return node_->table->contains(key); }

std::string TomlTable::text(std::string_view key) const {
  const auto* value = node_->table->get_as<std::string>(key);
  if (value == nullptr) {
    throw error(key, "a string is expected");
  }
  return value->get();
}

std::string TomlTable::text_or(std::string_view key, std::string_view fallback) const {
  return node_->table->contains(key) ? text(key) : std::string(fallback);
}

std::int64_t TomlTable::integer(std::string_view key) const {
  const auto* value = node_->table->get_as<std::int64_t>(key);
  if (value == nullptr) {
    throw error(key, "an integer is expected");
  }
  return value->get();
}

TomlTable TomlTable::table(std::string_view key) const {
  const auto* value = node_->table->get_as<toml::table>(key);
  if (value == nullptr) {
    throw error(key, "a table is expected");
  }
  return TomlTable(Node{node_->document, value});
}

bool TomlTable::flag(std::string_view key) const {
  const toml::node* value = node_->table->get(key);
  if (value != nullptr && !value->is_boolean()) {
    throw error(key, "true or false is expected");
  }
  return value != nullptr && value->as_boolean()->get();
}

namespace {

/// The items of the array `list`, which may be absent; nothing unless each is an `Item`.
template <typename Item>
auto items_of(const toml::node* list) {
  using Items = std::vector<decltype(list->as<Item>())>;
  std::optional<Items> items = Items();
  if (list != nullptr && !list->is_array()) {
    items.reset();
  } else if (list != nullptr) {
    for (const toml::node& item : *list->as_array()) {
      items->push_back(item.as<Item>());
    }
    if (contains(*items, nullptr)) {
      items.reset();
    }
  }
  return items;
}

}  // namespace

Strings TomlTable::texts(std::string_view key) const {
  const auto items = items_of<std::string>(node_->table->get(key));
  if (!items) {
    throw error(key, "a list of strings is expected");
  }
  Strings result;
  for (const auto* item : *items) {
    result.push_back(item->get());
  }
  return result;
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) const {
  const auto items = items_of<toml::table>(node_->table->get(key));
  if (!items) {
    throw error(key, "a list of tables is expected");
  }
  std::vector<TomlTable> result;
  for (const toml::table* item : *items) {
    result.push_back(TomlTable(Node{node_->document, item}));
  }
  return result;
}

void TomlTable::require_format(std::int64_t version) const {
  if (!has("format")) {
    throw error("format",
                format("this underpin reads a file that starts with `format = {}`", version));
  }
  if (const std::int64_t found = integer("format"); found < 1 || found > version) {
    throw error("format",
                format("this underpin reads format {}{}, not {}{}", version > 1 ? "1 to " : "",
                       version, found, found > version ? "; use a newer release" : ""));
  }
}

void TomlTable::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : *node_->table) {
    if (!contains(keys, key.str())) {
      throw error(key.str(), "this key is not known");
    }
  }
}

std::string TomlTable::place() const {
  const toml::source_region& source = node_->table->source();
  return format("{}:{}", source.path ? *source.path : "", source.begin.line);
}

Error TomlTable::error(std::string_view key, std::string_view problem) const {
  const toml::node* value = node_->table->get(key);
  const toml::source_region& place = (value != nullptr ? value : node_->table)->source();
  return Error(
      format("{}:{}: {}: {}", place.path ? *place.path : "", place.begin.line, key, problem));
}

std::string toml_quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x20 || c == 0x7f) {
      quoted += format("\\u{:04X}", static_cast<int>(c));
    } else {
      quoted.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
    }
  }
  return quoted + '"';
}

std::string toml_list(const Strings& texts) {
  Strings quoted;
  std::ranges::transform(texts, std::back_inserter(quoted), toml_quote);
  return format("[{}]", join(quoted, ", "));
}

}  // namespace underpin
