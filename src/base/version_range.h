#pragma once

#include <optional>

#include "base/text.h"

namespace underpin {

/// Versions such as ">=3.18", "<=8", "3.7 to 3.9" or "10.1, 11.1". A bound covers every version
/// that starts with it, so "<=8" has 8.5. The range with no text has all versions.
class VersionRange {
 public:
  static std::optional<VersionRange> parse(std::string_view text);

  static VersionRange up_to(const std::string& last) { return VersionRange({{"", last}}); }

  VersionRange() = default;

  bool is_open() const { return spans_.empty(); }
  bool has(const std::string& version) const;

  /// Whether all of the range lies above `version`.
  bool is_above(const std::string& version) const;

  /// "3.18 or newer".
  std::string text() const;

  /// Its last span as conda and pip write it: ">=3.7,<3.10".
  std::string constraint() const;

 private:
  struct Span {
    std::string first;
    std::string last;
  };

  explicit VersionRange(std::vector<Span> spans) : spans_(std::move(spans)) {}

  std::vector<Span> spans_;
};

/// The first `count` numbers of a version: "12.2" of "12.2.0".
std::string leading_parts(std::string_view version, std::size_t count);

inline std::string major_of(std::string_view version) { return leading_parts(version, 1); }

}  // namespace underpin
