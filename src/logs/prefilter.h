#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace underpin {

/// Finds thousands of anchors (see base/anchors.h) in one pass, at a cost for each byte that does
/// not depend on their number: six bytes of each anchor are hashed into a table of bits that fits
/// the CPU's first cache, and the text is compared only where its own six bytes hit that table.
class Prefilter {
 public:
  struct Hit {
    std::size_t offset;  ///< somewhere within the anchor
    std::size_t id;
  };

  void add(std::string_view anchor, std::size_t id);

  /// The hits in [from, to), in order. `buffer` is room to work in, which the caller keeps.
  std::vector<Hit> find(std::string_view text, std::size_t from, std::size_t to,
                        std::string& buffer) const;

 private:
  struct Anchor {
    std::string text;
    std::size_t key_offset;  ///< where its six bytes are
    std::vector<std::size_t> ids;
  };

  std::size_t rarest_key(std::string_view anchor) const;
  void compare(std::string_view folded, std::size_t offset, std::vector<Hit>& hits) const;

  static constexpr unsigned hash_bits = 18;
  std::vector<std::uint64_t> bits_ = std::vector<std::uint64_t>((1U << hash_bits) / 64);
  std::unordered_map<std::uint64_t, std::vector<Anchor>> anchors_;  ///< by hash
  std::unordered_map<std::string, std::uint64_t> hashes_;

  static std::uint64_t hash_at(const char* bytes);
};

}  // namespace underpin
