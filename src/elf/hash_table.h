#pragma once

#include <cstdint>
#include <string_view>

#include "elf/image.h"

namespace underpin {

/// A symbol's name with its GNU hash, which is computed once and tried on many files.
struct HashedName {
  explicit HashedName(std::string_view name);

  std::string_view text;
  std::uint32_t hash = 5381;
};

/// The index by which the loader finds a file's definitions: DT_GNU_HASH, or else DT_HASH.
class SymbolHashTable {
 public:
  SymbolHashTable() = default;

  /// Throws DefectFound.
  explicit SymbolHashTable(const ElfImage& image);

  /// A quick test that rules out most files, and has to come before find().
  bool may_hold(const HashedName& name) const { return !is_gnu_ || passes_filter(name.hash); }

  /// Offers `accept` the index of each symbol that may be called `name`, until it answers true.
  template <typename Accept>
  bool find(const HashedName& name, Accept accept) const {
    if (bucket_count_ == 0) {
      return false;
    }
    return is_gnu_ ? find_gnu(name.hash, accept) : find_sysv(sysv_hash(name.text), accept);
  }

  /// The number of symbols, or 0 where a GNU table is empty and so does not tell.
  std::uint64_t symbol_count() const;

  /// A library's undefined symbols all lie below this index; 0 if the table does not tell.
  std::uint64_t undefined_limit() const;

 private:
  /// Real chains have a handful of links. A corrupt one may be a circle.
  static constexpr std::uint32_t longest_chain = 4096;

  static std::uint32_t sysv_hash(std::string_view name);

  /// The Bloom filter, which rules out most files without touching their symbols.
  bool passes_filter(std::uint32_t hash) const {
    const std::uint32_t second = hash >> (bloom_shift_ % 32);
    if (is_64_bit_) {
      const auto word = bloom_.element<std::uint64_t>((hash / 64) & bloom_mask_);
      return ((word >> (hash % 64)) & (word >> (second % 64)) & 1) != 0;
    }
    const auto word = bloom_.element<std::uint32_t>((hash / 32) & bloom_mask_);
    return ((word >> (hash % 32)) & (word >> (second % 32)) & 1) != 0;
  }

  /// A GNU chain holds the hashes of consecutive symbols; the lowest bit marks the last.
  template <typename Accept>
  bool find_gnu(std::uint32_t hash, Accept accept) const {
    const auto first = buckets_.element<std::uint32_t>(hash % bucket_count_);
    for (std::uint32_t index = first; first != 0 && index - first < longest_chain; ++index) {
      const auto link = chains_.element<std::uint32_t>(index - first_hashed_);
      if ((link | 1) == (hash | 1) && accept(index)) {
        return true;
      }
      if ((link & 1) != 0) {
        break;
      }
    }
    return false;
  }

  template <typename Accept>
  bool find_sysv(std::uint32_t hash, Accept accept) const {
    auto index = buckets_.element<std::uint32_t>(hash % bucket_count_);
    for (std::uint32_t steps = 0; index != STN_UNDEF && steps < longest_chain; ++steps) {
      if (accept(index)) {
        return true;
      }
      index = chains_.element<std::uint32_t>(index);
    }
    return false;
  }

  bool is_gnu_ = false;
  bool is_64_bit_ = true;
  std::uint32_t bucket_count_ = 0;
  std::uint32_t first_hashed_ = 0;
  std::uint32_t bloom_mask_ = 0;
  std::uint32_t bloom_shift_ = 0;
  Bytes bloom_;
  Bytes buckets_;
  Bytes chains_;
};

}  // namespace underpin
