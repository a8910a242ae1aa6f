#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace underpin {

/// Finds thousands of anchors (see base/anchors.h) in one pass, at a cost for each byte that does
/// not depend on their number: six bytes of each anchor are hashed into a table of bits that fits
/// the CPU's first cache, and the text is compared only where its own six bytes hit that table.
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
  static constexpr unsigned hash_bits = 18;
  static constexpr unsigned bucket_bits = 14;

  /// A set of keys, which are runs of six bytes. It has a few more than were added.
  template <std::uint64_t multiplier>
  class KeySet {
   public:
    static std::uint64_t hash_at(const char* key);
    void add(const char* key);
    bool has(const char* key) const;

   private:
    std::vector<std::uint64_t> bits_ = std::vector<std::uint64_t>((1U << hash_bits) / 64);
  };

  struct Anchor {
    std::string_view text;
    std::uint32_t key_offset;  ///< where its six bytes are
    std::uint32_t index;
    std::uint32_t bucket;
  };

  std::size_t rarest_key(std::string_view padded_anchor) const;
  static std::uint32_t bucket_of(const char* key);
  void compare(std::string_view folded, std::uint32_t offset, std::vector<Hit>& hits) const;

  /// The multipliers' low 16 bits are zero, so the last two of eight bytes have no effect. One
  /// place in fifty gets through the first set by chance, and the second one stops those.
  KeySet<0x9E3779B97F4B0000U> keys_;
  KeySet<0xC2B2AE3D27D50000U> keys_again_;
  std::vector<Anchor> anchors_;  ///< by bucket
  std::vector<std::uint32_t> bucket_starts_;
};

}  // namespace underpin
