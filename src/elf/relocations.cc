#include "elf/relocations.h"

#include <algorithm>

#include "elf/defect.h"

namespace underpin {
namespace {

static_assert(R_386_COPY == R_X86_64_COPY);

constexpr std::size_t usual_references = 512;

std::pair<std::uint64_t, std::uint64_t> read_symbol_and_type(Bytes entry, bool is_64_bit) {
  if (is_64_bit) {
    const std::uint64_t info = entry.read<Elf64_Rel>(0).r_info;
    return {ELF64_R_SYM(info), ELF64_R_TYPE(info)};
  }
  const std::uint32_t info = entry.read<Elf32_Rel>(0).r_info;
  return {ELF32_R_SYM(info), ELF32_R_TYPE(info)};
}

}  // namespace

Relocations::Relocations(const ElfImage& image)
    : is_64_bit_(image.is_64_bit()),
      copy_type_(image.header().e_machine == EM_AARCH64 ? R_AARCH64_COPY : R_X86_64_COPY) {
  add_table(image, DT_REL, DT_RELSZ, false);
  add_table(image, DT_RELA, DT_RELASZ, true);
  add_table(image, DT_JMPREL, DT_PLTRELSZ, image.dynamic_value(DT_PLTREL) == DT_RELA);
}

void Relocations::add_table(const ElfImage& image, Elf64_Sxword address_tag, Elf64_Sxword size_tag,
                            bool has_addends) {
  const std::uint64_t size = image.dynamic_value(size_tag).value_or(0);
  if (size == 0) {
    return;
  }
  const Bytes table = image.dynamic_table(address_tag);
  if (!table.holds(0, size)) {
    throw DefectFound{Defect::malformed};
  }
  const std::size_t word = is_64_bit_ ? 8 : 4;
  const std::size_t entry_size = word * (has_addends ? 3 : 2);
  if (address_tag == DT_JMPREL) {
    tables_.push_back({table.slice(0, size), entry_size, Reference::Kind::call});
    return;
  }
  // Most entries only add the load address. The linker puts them first and counts them.
  const std::uint64_t without_symbol =
      std::min(image.dynamic_value(has_addends ? DT_RELACOUNT : DT_RELCOUNT).value_or(0), size);
  tables_.push_back({table.slice(0, size).slice(without_symbol * entry_size), entry_size,
                     Reference::Kind::address});
}

std::vector<Reference> Relocations::references(std::uint64_t symbol_limit) const {
  std::vector<Reference> found;
  found.reserve(usual_references);
  std::vector<bool> seen(usual_references);
  for (const auto& [entries, entry_size, kind] : tables_) {
    for (std::uint64_t at = 0; entries.holds(at, entry_size); at += entry_size) {
      const auto [symbol, type] = read_symbol_and_type(entries.slice(at), is_64_bit_);
      if (symbol == STN_UNDEF || symbol >= symbol_limit || type == 0) {
        continue;
      }
      if (symbol >= seen.size()) {
        seen.resize(symbol * 2);
      }
      // A program may take the address of its own copy of a variable before it copies it.
      if (!seen[symbol] || type == copy_type_) {
        seen[symbol] = true;
        found.push_back({static_cast<std::uint32_t>(symbol),
                         type == copy_type_ ? Reference::Kind::copy : kind});
      }
    }
  }
  return found;
}

}  // namespace underpin
