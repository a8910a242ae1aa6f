#include "logs/prefilter.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "base/anchors.h"

namespace underpin {
namespace {

/// Bytes that are folded in one step. The text is padded to that, which also lets a hash read a
/// whole word at its last byte.
constexpr std::size_t fold_step = 32;

/// A hash reads eight bytes where a key has six.
constexpr std::size_t key_padding = 2;

/// A guess at how often a build log has these bytes. Single words such as "memory" are in every
/// path and identifier, and the place where two words meet is not.
int commonness(std::string_view key) {
  static constexpr auto ranks = [] {
    std::array<std::uint8_t, 256> table = {};
    std::uint8_t rank = 0;
    for (const char byte : std::string_view("zqjxwvykhbgfpumdlcsnroiate/")) {
      table.at(static_cast<unsigned char>(byte)) = ++rank;
    }
    return table;
  }();
  int sum = 0;
  for (const char byte : key) {
    sum += ranks.at(static_cast<unsigned char>(byte));
  }
  return sum - (key[2] == ' ' || key[3] == ' ' ? 40 : 0);
}

}  // namespace

template <std::uint64_t multiplier>
inline std::uint64_t Prefilter::KeySet<multiplier>::hash_at(const char* key) {
  std::uint64_t word = 0;
  std::memcpy(&word, key, sizeof word);
  return (word * multiplier) >> (64 - hash_bits);
}

template <std::uint64_t multiplier>
void Prefilter::KeySet<multiplier>::add(const char* key) {
  const std::uint64_t hash = hash_at(key);
  bits_[hash / 64] |= std::uint64_t{1} << (hash % 64);
}

template <std::uint64_t multiplier>
inline bool Prefilter::KeySet<multiplier>::has(const char* key) const {
  const std::uint64_t hash = hash_at(key);
  return ((bits_[hash / 64] >> (hash % 64)) & 1U) != 0;
}

Prefilter::Prefilter(std::span<const std::string_view> anchors)
    : bucket_starts_((1U << bucket_bits) + 1) {
  std::string padded;
  for (const std::string_view anchor : anchors) {
    padded.assign(anchor).append(key_padding, '\0');
    const std::size_t key_offset = rarest_key(padded);
    const char* const key = &padded[key_offset];
    keys_.add(key);
    keys_again_.add(key);
    anchors_.push_back({anchor, static_cast<std::uint32_t>(key_offset),
                        static_cast<std::uint32_t>(anchors_.size()), bucket_of(key)});
    ++bucket_starts_[bucket_of(key) + 1];
  }
  std::ranges::stable_sort(anchors_, {}, &Anchor::bucket);
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
}

std::size_t Prefilter::rarest_key(std::string_view padded_anchor) const {
  constexpr int cost_of_sharing = 25;
  std::pair<int, std::size_t> best = {INT32_MAX, 0};
  for (std::size_t offset = 0; offset + shortest_anchor + key_padding <= padded_anchor.size();
       ++offset) {
    const int cost = commonness(padded_anchor.substr(offset, shortest_anchor));
    best =
        std::min(best, {cost + (keys_.has(&padded_anchor[offset]) ? cost_of_sharing : 0), offset});
  }
  return best.second;
}

std::uint32_t Prefilter::bucket_of(const char* key) {
  return static_cast<std::uint32_t>(decltype(keys_)::hash_at(key) >> (hash_bits - bucket_bits));
}

std::vector<Prefilter::Hit> Prefilter::find(std::string_view text, std::size_t from,
                                            std::size_t to) const {
  thread_local std::string buffer;
  buffer.assign(text).append(2 * fold_step, '\0');
  char* const folded = buffer.data();
  for (std::size_t start = 0; start < text.size(); start += fold_step) {
    for (std::size_t i = 0; i < fold_step; ++i) {  // a fixed count, so that it is vectorised
      folded[start + i] = fold_byte(folded[start + i]);
    }
  }
  std::vector<Hit> hits;
  std::array<std::uint32_t, 1024> room = {};
  std::uint32_t* const places = room.data();
  for (; from < to; from += room.size()) {
    // Each place is written and then kept or not, because no CPU can foresee a branch on that.
    std::size_t count = 0;
    const std::size_t end = std::min(from + room.size(), to);
#pragma GCC unroll 8
    for (std::size_t offset = from; offset < end; ++offset) {
      places[count] = static_cast<std::uint32_t>(offset);
      count += keys_.has(folded + offset) ? 1 : 0;
    }
    for (const std::uint32_t offset : std::span(places, count)) {
      if (keys_again_.has(folded + offset)) {
        compare({folded, text.size()}, offset, hits);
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
