#include "base/json.h"

#include <nlohmann/json.hpp>

namespace underpin {

using OrderedJson = nlohmann::ordered_json;

struct Json::Value {
  explicit Value(OrderedJson whole) : json(std::make_shared<const OrderedJson>(std::move(whole))) {}

  /// A part keeps its document alive, so that reading copies nothing.
  Value(const Value& whole, const OrderedJson& part) : json(whole.json, &part) {}

  std::shared_ptr<const OrderedJson> json;
};

namespace {

/// Builds a document. nlohmann-json's own builder searches an ordered object for each key that it
/// adds and copies all members as the object grows, and it sets no bound on the depth, which
/// copying and printing need.
class DocumentBuilder : public nlohmann::json_sax<OrderedJson> {
 public:
  OrderedJson take() { return std::move(values_.front()); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& text) override { return add(text); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const OrderedJson::exception& /*error*/) override {
    return false;
  }

  bool key(string_t& text) override {
    keys_.push_back(text);
    return true;
  }

  bool end_object() override {
    const auto first = values_.begin() + starts_.back();
    const auto first_key = keys_.end() - (values_.end() - first);
    OrderedJson::object_t members;
    members.reserve(static_cast<std::size_t>(values_.end() - first));
    for (auto name = first_key; name != keys_.end(); ++name) {
      members.emplace_back(std::move(*name), std::move(first[name - first_key]));
    }
    keys_.erase(first_key, keys_.end());
    return close(std::move(members));
  }

  bool end_array() override {
    return close(OrderedJson::array_t(std::move_iterator(values_.begin() + starts_.back()),
                                      std::move_iterator(values_.end())));
  }

 private:
  bool add(OrderedJson value) {
    values_.push_back(std::move(value));
    return true;
  }

  bool open() {
    constexpr std::size_t deepest = 100;
    starts_.push_back(std::ssize(values_));
    return starts_.size() <= deepest;
  }

  bool close(OrderedJson container) {
    values_.erase(values_.begin() + starts_.back(), values_.end());
    starts_.pop_back();
    return add(std::move(container));
  }

  // What the open containers hold so far, and where each begins among the values.
  std::vector<OrderedJson> values_;
  std::vector<std::string> keys_;
  std::vector<std::ptrdiff_t> starts_;
};

void edit_texts(OrderedJson& json, std::string (*edit)(std::string_view)) {
  if (json.is_string()) {
    json = edit(json.get_ref<const std::string&>());
  } else if (json.is_structured()) {
    for (OrderedJson& part : json) {
      edit_texts(part, edit);
    }
  }
}

}  // namespace

Json::Json(Value value) : value_(std::make_shared<const Value>(std::move(value))) {}
Json::Json() : Json(Value(nullptr)) {}
Json::Json(bool value) : Json(Value(value)) {}
Json::Json(std::int64_t value) : Json(Value(value)) {}
Json::Json(std::string_view text) : Json(Value(std::string(text))) {}

Json Json::object(const std::vector<Member>& members) {
  OrderedJson json = OrderedJson::object();
  for (const auto& [key, member] : members) {
    json[key] = *member.value_->json;
  }
  return Json(Value(std::move(json)));
}

Json Json::array(const std::vector<Json>& items) {
  OrderedJson json = OrderedJson::array();
  for (const Json& item : items) {
    json.push_back(*item.value_->json);
  }
  return Json(Value(std::move(json)));
}

std::optional<Json> Json::parse(std::string_view text) {
  DocumentBuilder builder;
  if (!OrderedJson::sax_parse(text, &builder)) {
    return std::nullopt;
  }
  return Json(Value(builder.take()));
}

Json::Type Json::type() const {
  switch (value_->json->type()) {
    case OrderedJson::value_t::null:
      return Type::null;
    case OrderedJson::value_t::boolean:
      return Type::boolean;
    case OrderedJson::value_t::string:
      return Type::text;
    case OrderedJson::value_t::array:
      return Type::array;
    case OrderedJson::value_t::object:
      return Type::object;
    default:
      return Type::number;
  }
}

Json Json::operator[](const std::string& key) const {
  static const Json absent;
  const auto member = value_->json->find(key);
  return member == value_->json->end() ? absent : Json(Value(*value_, *member));
}

std::vector<Json> Json::items() const {
  std::vector<Json> result;
  if (value_->json->is_array()) {
    for (const OrderedJson& item : *value_->json) {
      result.push_back(Json(Value(*value_, item)));
    }
  }
  return result;
}

std::vector<Json::Member> Json::members() const {
  std::vector<Member> result;
  if (value_->json->is_object()) {
    for (const auto& [key, member] : value_->json->get_ref<const OrderedJson::object_t&>()) {
      result.emplace_back(key, Json(Value(*value_, member)));
    }
  }
  return result;
}

std::string Json::text() const {
  return value_->json->is_string() ? value_->json->get<std::string>() : "";
}

bool Json::is_true() const { return value_->json->is_boolean() && value_->json->get<bool>(); }

std::int64_t Json::integer() const {
  return value_->json->is_number_integer() ? value_->json->get<std::int64_t>() : 0;
}

Json Json::with_texts(std::string (*edit)(std::string_view)) const {
  OrderedJson copy = *value_->json;
  edit_texts(copy, edit);
  return Json(Value(std::move(copy)));
}

std::string Json::dump() const {
  return value_->json->dump(-1, ' ', /*ensure_ascii=*/true, OrderedJson::error_handler_t::replace);
}

}  // namespace underpin
