#include "elf/hash_table.h"

#include <algorithm>

#include "elf/defect.h"

namespace underpin {
namespace {

struct GnuHashHeader {
  std::uint32_t bucket_count;
  std::uint32_t first_hashed;
  std::uint32_t bloom_words;
  std::uint32_t bloom_shift;
};

struct SysvHashHeader {
  std::uint32_t bucket_count;
  std::uint32_t symbol_count;
};

/// Splits `count` items off the front of `rest`.
Bytes take_array(Bytes& rest, std::uint64_t count, std::uint64_t item_size) {
  if (!rest.holds(0, count * item_size)) {
    throw DefectFound{Defect::malformed};
  }
  const Bytes taken = rest.slice(0, count * item_size);
  rest = rest.slice(taken.size());
  return taken;
}

}  // namespace

/// Each byte multiplies the hash by 33. Four at a time shorten the chain of dependent steps.
HashedName::HashedName(std::string_view name) : text(name) {
  const auto byte = [&](std::size_t at) -> std::uint32_t {
    return static_cast<unsigned char>(name[at]);
  };
  std::uint32_t sum = hash;
  std::size_t at = 0;
  for (; at + 4 <= name.size(); at += 4) {
    sum = (sum * 33 * 33 * 33 * 33) +
          (((((byte(at) * 33) + byte(at + 1)) * 33) + byte(at + 2)) * 33) + byte(at + 3);
  }
  for (; at < name.size(); ++at) {
    sum = (sum * 33) + byte(at);
  }
  hash = sum;
}

SymbolHashTable::SymbolHashTable(const ElfImage& image) : is_64_bit_(image.is_64_bit()) {
  if (Bytes gnu = image.dynamic_table(DT_GNU_HASH); !gnu.empty()) {
    const auto header = take_array(gnu, 1, sizeof(GnuHashHeader)).read<GnuHashHeader>(0);
    if (std::popcount(header.bloom_words) > 1) {  // the loader asserts that it is a power of two
      throw DefectFound{Defect::malformed};
    }
    is_gnu_ = true;
    bucket_count_ = header.bucket_count;
    first_hashed_ = header.first_hashed;
    bloom_mask_ = header.bloom_words - 1;
    bloom_shift_ = header.bloom_shift;
    bloom_ = take_array(gnu, header.bloom_words, is_64_bit_ ? 8 : 4);
    buckets_ = take_array(gnu, bucket_count_, 4);
    chains_ = gnu;
  } else if (Bytes sysv = image.dynamic_table(DT_HASH); !sysv.empty()) {
    const auto header = take_array(sysv, 1, sizeof(SysvHashHeader)).read<SysvHashHeader>(0);
    bucket_count_ = header.bucket_count;
    buckets_ = take_array(sysv, bucket_count_, 4);
    chains_ = take_array(sysv, header.symbol_count, 4);
  }
}

std::uint32_t SymbolHashTable::sysv_hash(std::string_view name) {
  std::uint32_t hash = 0;
  for (const char c : name) {
    hash = (hash << 4) + static_cast<unsigned char>(c);
    hash = (hash ^ ((hash >> 24) & 0xf0)) & 0x0fffffff;
  }
  return hash;
}

std::uint64_t SymbolHashTable::symbol_count() const {
  if (!is_gnu_) {
    return chains_.size() / 4;
  }
  std::uint64_t last = 0;
  for (std::uint32_t bucket = 0; bucket < bucket_count_; ++bucket) {
    last = std::max<std::uint64_t>(last, buckets_.element<std::uint32_t>(bucket));
  }
  if (last == 0 || last < first_hashed_) {
    return 0;
  }
  while (chains_.holds((last - first_hashed_) * 4, 4) &&
         (chains_.element<std::uint32_t>(last - first_hashed_) & 1) == 0) {
    ++last;
  }
  return last + 1;
}

std::uint64_t SymbolHashTable::undefined_limit() const {
  if (!is_gnu_) {
    return symbol_count();
  }
  // GNU ld writes 1 into a table that hashes nothing, however many symbols there are.
  return first_hashed_ > 1 ? first_hashed_ : 0;
}

}  // namespace underpin
