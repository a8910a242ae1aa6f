#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace underpin {

/// Which runs of three bytes a text has, once it is folded (see base/anchors.h). That shows which
/// parts of an expression cannot match there, at a cost that does not depend on the text's size.
class Trigrams {
 public:
  explicit Trigrams(std::string_view text);

  /// `folded` has the three bytes, the last one lowest. A few that the text lacks are reported too.
  bool has(std::uint32_t folded) const { return seen_[slot_of(folded)] != 0; }

  /// An RE2 expression without the branches that cannot match in the text. It finds the same
  /// matches and groups there. Nothing if it cannot match at all.
  std::optional<std::string> narrowed(std::string_view expression) const;

 private:
  static constexpr unsigned slot_bits = 16;

  /// The multiplier's low byte is zero, so a fourth byte has no effect.
  static std::uint32_t slot_of(std::uint32_t folded) {
    return (folded * 0x9E377900U) >> (32 - slot_bits);
  }

  std::vector<std::uint8_t> seen_;
};

}  // namespace underpin
