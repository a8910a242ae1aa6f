#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace underpin {

/// Finds thousands of anchors (see base/anchors.h) in one pass, at a cost for each byte that does
/// not depend on their number. Six bytes of each anchor are its key. The first five and the last
/// five of them are hashed into a table, so it is enough to look up every second place of a text.
/// The text is compared only where it hits that table, and then a table of whole keys.
class Prefilter {
 public:
  struct Hit {
    std::uint32_t offset;  ///< somewhere within the anchor
    std::uint32_t anchor;  ///< its index
  };

  /// The texts of the anchors must outlive it.
  explicit Prefilter(std::span<const std::string_view> anchors = {});

  /// The hits in [from, to), in order.
  std::vector<Hit> find(std::string_view text, std::size_t from, std::size_t to) const;

 private:
  struct Anchor {
    std::string_view text;
    std::uint32_t key_offset;  ///< where its six bytes are
    std::uint32_t index;
    std::uint32_t bucket;
  };

  bool may_be_key(const char* text) const;
  void compare(std::string_view folded, std::uint32_t offset, std::vector<Hit>& hits) const;

  /// By hash. The table that is asked most has a byte for each, which is quicker to read than a
  /// bit.
  std::vector<std::uint8_t> key_parts_;
  std::vector<std::uint64_t> keys_;
  std::vector<Anchor> anchors_;  ///< by bucket
  std::vector<std::uint32_t> bucket_starts_;
};

}  // namespace underpin
