#include "pins/inputs.h"

#include "base/toml.h"
#include "system/hash.h"

namespace underpin {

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

Strings BuildInputs::changes_since(const BuildInputs& before) const {
  Strings changes;
  for (const auto& [label, value] : values) {
    const auto old = before.values.find(label);
    if (old == before.values.end()) {
      changes.push_back(format("{}: now {}", label, value));
    } else if (old->second != value) {
      changes.push_back(format("{}: was {}, now {}", label, old->second, value));
    }
  }
  for (const auto& [label, value] : before.values) {
    if (!values.contains(label)) {
      changes.push_back(format("{}: was {}, now none", label, value));
    }
  }
  return changes;
}

}  // namespace underpin
