#include "pins/inputs.h"

#include "base/toml.h"
#include "system/hash.h"

namespace underpin {
namespace {

constexpr std::string_view hashed_label = "hash of ";

/// A value is null where there is no such input.
std::string describe_change(const std::string& label, const std::string* was,
                            const std::string* now) {
  if (label.starts_with(hashed_label)) {
    const char* change = was == nullptr ? "now set" : "changed";
    return format("{}: {}", label.substr(hashed_label.size()),
                  now == nullptr ? "now unset" : change);
  }
  return was == nullptr ? format("{}: now {}", label, *now)
                        : format("{}: was {}, now {}", label, *was, now == nullptr ? "none" : *now);
}

}  // namespace

std::string BuildInputs::text() const {
  std::string lines = "input = [\n";
  for (const auto& [label, value] : values) {
    lines += format("  {{ label = {}, value = {} }},\n", toml_quote(label), toml_quote(value));
  }
  return lines + "]\n";
}

BuildInputs BuildInputs::parse(std::string_view text) {
  BuildInputs inputs;
  for (const TomlTable& input : TomlTable::parse(text, "inputs").tables("input")) {
    inputs.values[input.text("label")] = input.text("value");
  }
  return inputs;
}

std::string BuildInputs::key() const { return short_hash(text()); }

void BuildInputs::pass_on(const std::string& variable, const std::string& value) {
  values['$' + variable] = value;
}

std::map<std::string, std::string, std::less<>> BuildInputs::hash_passed_on() {
  std::map<std::string, std::string, std::less<>> plain;
  for (const auto& [label, value] : values) {
    if (label.starts_with('$')) {
      plain[label.substr(1)] = value;
    }
  }
  for (const auto& [name, value] : plain) {
    values.erase('$' + name);
    values[format("{}${}", hashed_label, name)] = short_hash(format("{}={}", name, value));
    // One such as CFLAGS is an input by itself too.
    if (const auto twin = values.find(name); twin != values.end() && twin->second == trim(value)) {
      values.erase(twin);
    }
  }
  return plain;
}

Strings BuildInputs::changes_since(const BuildInputs& before) const {
  Strings changes;
  for (const auto& [label, value] : values) {
    const auto old = before.values.find(label);
    if (old == before.values.end()) {
      changes.push_back(describe_change(label, nullptr, &value));
    } else if (old->second != value) {
      changes.push_back(describe_change(label, &old->second, &value));
    }
  }
  for (const auto& [label, value] : before.values) {
    if (!values.contains(label)) {
      changes.push_back(describe_change(label, &value, nullptr));
    }
  }
  return changes;
}

}  // namespace underpin
