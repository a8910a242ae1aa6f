#pragma once

#include <map>
#include <string>

#include "base/text.h"

namespace underpin {

/// All that decides the result of a build, each under a label that reads well in a message.
struct BuildInputs {
  std::map<std::string, std::string> values;

  /// The stored form, in which no two sets of inputs are spelt alike.
  std::string text() const;
  static BuildInputs parse(std::string_view text);

  std::string key() const;

  void pass_on(const std::string& variable, const std::string& value);

  /// Replaces the value of each passed-on variable by a hash, and returns those values. Call it
  /// after key(), and before the inputs are stored or compared.
  std::map<std::string, std::string, std::less<>> hash_passed_on();

  /// A phrase for each input that differs from `before`.
  Strings changes_since(const BuildInputs& before) const;
};

}  // namespace underpin
