#include "loader/ld_cache.h"

#include <climits>
#include <ranges>

namespace underpin {
namespace {

// Up to glibc 2.31, ldconfig wrote the old format and then the new one into the same file.
constexpr std::string_view old_magic = "ld.so-1.7.0";
constexpr std::size_t old_count_offset = 12;
constexpr std::size_t old_header_size = 16;
constexpr std::size_t old_entry_size = 12;
constexpr std::string_view new_magic = "glibc-ld.so.cache1.1";
constexpr std::size_t new_header_size = 48;
constexpr std::uint64_t named_subfolder_bit = 1ULL << 62U;

bool starts_with_digit(std::string_view text) {
  return !text.empty() && text.front() >= '0' && text.front() <= '9';
}

std::uint32_t take_number(std::string_view& text) {
  std::uint32_t number = 0;
  for (; starts_with_digit(text); text.remove_prefix(1)) {
    number = number * 10 + static_cast<std::uint32_t>(text.front() - '0');
  }
  return number;
}

/// ldconfig's order: runs of digits go by value and come after every other character.
std::strong_ordering compare_sonames(std::string_view left, std::string_view right) {
  auto shared = static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
  while (shared > 0 && starts_with_digit(left.substr(shared - 1))) {
    --shared;
  }
  left.remove_prefix(shared);
  right.remove_prefix(shared);
  while (!left.empty() && !right.empty()) {
    if (starts_with_digit(left) != starts_with_digit(right)) {
      return starts_with_digit(left) ? std::strong_ordering::greater : std::strong_ordering::less;
    }
    if (starts_with_digit(left)) {
      if (const auto order = take_number(left) <=> take_number(right); std::is_neq(order)) {
        return order;
      }
    } else if (left.front() != right.front()) {
      return left.front() <=> right.front();
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.size() <=> right.size();
}

bool flags_suit(std::int32_t flags, const Architecture& architecture) {
  constexpr int elf = 0x0001;
  constexpr int elf_glibc = 0x0003;
  if (architecture == architectures::x86_32) {
    return flags == elf || flags == elf_glibc;
  }
  return flags == (elf_glibc | (architecture == architectures::x86_64 ? 0x0300 : 0x0a00));
}

/// An entry's capabilities only restate the subfolder in which ldconfig found the file.
/// Lower is better; nothing if this CPU does not qualify.
std::optional<std::size_t> tuned_rank(std::string_view path, const Glibc& glibc) {
  const std::string_view folder = path.substr(0, path.rfind('/'));
  for (std::size_t rank = 0; rank < glibc.tuned_subfolders.size(); ++rank) {
    if (folder.ends_with('/' + glibc.tuned_subfolders[rank])) {
      return rank;
    }
  }
  return std::nullopt;
}

}  // namespace

LdCache::LdCache(Bytes file) {
  if (file.view().starts_with(old_magic)) {
    const auto count = file.read<std::uint32_t>(old_count_offset);
    const std::uint64_t end = old_header_size + (count * old_entry_size);
    use_entries(file.slice(old_header_size), count, old_entry_size, file.slice(end));
    file = file.slice((end + 7) / 8 * 8);
    has_old_format_ = true;
  }
  if (file.view().starts_with(new_magic)) {
    use_entries(file.slice(new_header_size), file.read<std::uint32_t>(new_magic.size()),
                sizeof(Entry), file);
  }
}

void LdCache::use_entries(Bytes entries, std::uint32_t count, std::size_t entry_size,
                          Bytes strings) {
  entries_ = entries;
  count_ = entries.holds(0, count * entry_size) ? count : 0;
  entry_size_ = entry_size;
  strings_ = strings;
}

LdCache::Entry LdCache::entry(std::uint64_t index) const {
  const Bytes record = entries_.slice(index * entry_size_, entry_size_);
  return {record.element<std::int32_t>(0),
          record.element<std::uint32_t>(1),
          record.element<std::uint32_t>(2),
          {record.element<std::uint32_t>(3)},
          record.element<std::uint64_t>(2)};
}

std::string_view LdCache::text(std::uint32_t offset) const {
  return strings_.slice(offset, PATH_MAX).text(0);
}

std::optional<std::string_view> LdCache::find(std::string_view soname, const Glibc& glibc,
                                              std::optional<Kernel> kernel) const {
  const auto order = [&](std::uint64_t index) {
    const auto name = entries_.read<std::uint32_t>((index * entry_size_) + offsetof(Entry, soname));
    return compare_sonames(text(name), soname);
  };
  // The list descends, and the tuned copies of a soname come before the plain ones.
  std::uint64_t index =
      *std::ranges::partition_point(std::views::iota(std::uint64_t{0}, count_),
                                    [&](std::uint64_t one) { return std::is_gt(order(one)); });
  std::optional<std::string_view> best;
  std::size_t best_rank = SIZE_MAX;
  for (; index < count_ && std::is_eq(order(index)); ++index) {
    const Entry one = entry(index);
    if (kernel && one.kernel > *kernel) {
      continue;
    }
    // In a file with both formats, the loader fails to read the names of glibc-hwcaps subfolders.
    if (!flags_suit(one.flags, glibc.architecture) ||
        (has_old_format_ && (one.capabilities & named_subfolder_bit) != 0)) {
      continue;
    }
    if (one.capabilities == 0) {
      return best.value_or(text(one.path));
    }
    if (const auto rank = tuned_rank(text(one.path), glibc); rank && *rank < best_rank) {
      best = text(one.path);
      best_rank = *rank;
    }
  }
  return best;
}

}  // namespace underpin
