#include "logs/prefilter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#include "base/anchors.h"

namespace underpin {
namespace {

constexpr unsigned hash_bits = 18;
constexpr unsigned bucket_bits = 14;
constexpr std::size_t key_size = shortest_anchor;
constexpr std::size_t part_size = key_size - 1;

/// Places that are looked up in one step, two bytes apart. Each gives one bit of a word.
constexpr std::size_t places_in_step = 64;
constexpr std::size_t step_bytes = 2 * places_in_step;

/// It reads eight bytes. The multiplier's low bits are zero, so only the first `size` have an
/// effect.
template <std::size_t size>
std::uint32_t hash_of_start(const char* text) {
  constexpr std::uint64_t multiplier = std::uint64_t{0xC2B2AE3D27D5} << (8 * (8 - size));
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  return static_cast<std::uint32_t>((word * multiplier) >> (64 - hash_bits));
}

std::uint32_t bucket_of(const char* key) {
  return hash_of_start<key_size>(key) >> (hash_bits - bucket_bits);
}

/// The folded text, with room after it for a last step. It lasts until this thread asks again.
const char* folded_copy(std::string_view text) {
  constexpr std::size_t block_bytes = 32;
  thread_local std::string buffer;
  buffer.resize(std::max(buffer.size(), text.size() + (2 * step_bytes)));
  char* const folded = buffer.data();
  std::size_t done = 0;
  for (std::array<char, block_bytes> block = {}; done + block_bytes <= text.size();
       done += block_bytes) {
    std::memcpy(block.data(), &text[done], block_bytes);
    for (char& byte : block) {  // a fixed count, so that it is vectorised
      byte = fold_byte(byte);
    }
    std::memcpy(folded + done, block.data(), block_bytes);
  }
  std::ranges::transform(text.substr(done), folded + done, fold_byte);
  return folded;
}

/// Guesses which key of an anchor a log has least often.
class KeyChooser {
 public:
  /// `all` has every anchor, and then a word of padding.
  explicit KeyChooser(std::string_view all) {
    for (std::size_t offset = 0; offset + sizeof(std::uint64_t) <= all.size(); ++offset) {
      std::uint8_t& count = counts_[hash_of_start<part_size>(&all[offset])];
      count = static_cast<std::uint8_t>(std::min(count + 1, UINT8_MAX));
    }
  }

  /// `anchor` is a part of `all`.
  std::uint32_t offset_in(std::string_view anchor) const {
    std::pair<int, std::uint32_t> best = {INT32_MAX, 0};
    for (std::uint32_t offset = 0; offset + key_size <= anchor.size(); ++offset) {
      best = std::min(best, {commonness(&anchor[offset]), offset});
    }
    return best.second;
  }

 private:
  /// What many messages have, such as "not found", is common in other lines too. So are single
  /// words, which are in every path and identifier. The place where two words meet is not.
  int commonness(const char* key) const {
    static constexpr auto ranks = [] {
      std::array<std::uint8_t, 256> table = {};
      std::uint8_t rank = 0;
      for (const char byte : std::string_view("zqjxwvykhbgfpumdlcsnroiate/")) {
        table.at(static_cast<unsigned char>(byte)) = ++rank;
      }
      return table;
    }();
    int sum = key[2] == ' ' || key[3] == ' ' ? -60 : 0;
    for (const char byte : std::string_view(key, key_size)) {
      sum += ranks.at(static_cast<unsigned char>(byte));
    }
    for (const char* part : {key, key + 1}) {
      sum += 20 * static_cast<int>(std::bit_width(counts_[hash_of_start<part_size>(part)]));
    }
    return sum;
  }

  std::vector<std::uint8_t> counts_ = std::vector<std::uint8_t>(1U << hash_bits);  ///< by hash
};

}  // namespace

inline bool Prefilter::may_be_key(const char* text) const {
  const std::uint32_t hash = hash_of_start<key_size>(text);
  return ((keys_[hash / 64] >> (hash % 64)) & 1U) != 0;
}

Prefilter::Prefilter(std::span<const std::string_view> anchors)
    : key_parts_(1U << hash_bits),
      keys_((1U << hash_bits) / 64),
      bucket_starts_((1U << bucket_bits) + 1) {
  std::string all;
  for (const std::string_view anchor : anchors) {
    all += anchor;
  }
  all.append(sizeof(std::uint64_t), '\0');
  const KeyChooser chooser(all);
  std::string_view rest = all;
  for (const std::string_view anchor : anchors) {
    const std::uint32_t key_offset = chooser.offset_in(rest.substr(0, anchor.size()));
    const char* const key = &rest[key_offset];
    rest.remove_prefix(anchor.size());
    const std::uint32_t hash = hash_of_start<key_size>(key);
    keys_[hash / 64] |= std::uint64_t{1} << (hash % 64);
    key_parts_[hash_of_start<part_size>(key)] = key_parts_[hash_of_start<part_size>(key + 1)] = 1;
    anchors_.push_back(
        {anchor, key_offset, static_cast<std::uint32_t>(anchors_.size()), bucket_of(key)});
    ++bucket_starts_[bucket_of(key) + 1];
  }
  std::ranges::stable_sort(anchors_, {}, &Anchor::bucket);
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
}

std::vector<Prefilter::Hit> Prefilter::find(std::string_view text, std::size_t from,
                                            std::size_t to) const {
  const char* const folded = folded_copy(text);
  const std::uint8_t* const parts = key_parts_.data();
  std::vector<Hit> hits;
  for (; from < to; from += step_bytes) {
    // Bits are gathered, because no CPU can foresee a branch for each place.
    std::uint64_t found = 0;
#pragma GCC unroll 64
    for (std::size_t place = places_in_step; place > 0; --place) {
      found = (2 * found) + parts[hash_of_start<part_size>(folded + from + (2 * place) - 1)];
    }
    for (; found != 0; found &= found - 1) {
      const std::size_t first = from + (2 * static_cast<std::size_t>(std::countr_zero(found)));
      for (const std::size_t offset : {first, first + 1}) {
        if (may_be_key(folded + offset) && offset < to) {
          compare({folded, text.size()}, static_cast<std::uint32_t>(offset), hits);
        }
      }
    }
  }
  return hits;
}

void Prefilter::compare(std::string_view folded, std::uint32_t offset,
                        std::vector<Hit>& hits) const {
  const std::uint32_t bucket = bucket_of(&folded[offset]);
  for (std::uint32_t i = bucket_starts_[bucket]; i < bucket_starts_[bucket + 1]; ++i) {
    const Anchor& anchor = anchors_[i];
    if (offset < anchor.key_offset) {
      continue;
    }
    const std::string_view place = folded.substr(offset - anchor.key_offset, anchor.text.size());
    if (place.front() == anchor.text.front() && place.back() == anchor.text.back() &&
        place == anchor.text) {
      hits.push_back({offset, anchor.index});
    }
  }
}

}  // namespace underpin
