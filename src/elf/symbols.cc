#include "elf/symbols.h"

#include "base/error.h"
#include "base/text.h"

namespace underpin {
namespace {

/// Names may overlap, so a small corrupt file could hold terabytes of them.
constexpr std::uint64_t most_name_bytes = 1'000'000'000;
constexpr std::uint64_t usual_imports = 2048;

bool is_visible(const Elf64_Sym& symbol) {
  const int visibility = ELF64_ST_VISIBILITY(symbol.st_other);
  return ELF64_ST_BIND(symbol.st_info) != STB_LOCAL && visibility != STV_HIDDEN &&
         visibility != STV_INTERNAL;
}

bool is_definition(const Elf64_Sym& symbol) {
  const int type = ELF64_ST_TYPE(symbol.st_info);
  const bool has_value = symbol.st_value != 0 || symbol.st_shndx == SHN_ABS || type == STT_TLS;
  return symbol.st_shndx != SHN_UNDEF && has_value && type != STT_SECTION && type != STT_FILE &&
         is_visible(symbol);
}

}  // namespace

SymbolTable::SymbolTable(const ElfImage& image)
    : is_64_bit_(image.is_64_bit()),
      symbols_(image.dynamic_table(DT_SYMTAB)),
      strings_(image.dynamic_table(DT_STRTAB)),
      version_numbers_(image.dynamic_table(DT_VERSYM)),
      versions_(image),
      hash_table_(image),
      relocations_(image) {}

std::vector<Import> SymbolTable::imports() const {
  std::vector<Import> found;
  std::uint64_t bytes_read = 0;
  const std::vector<Reference> references = relocations_.references(capacity());
  found.reserve(references.size());
  for (const Reference reference : references) {
    if (const std::optional<Import> one = import_at(reference, bytes_read)) {
      found.push_back(*one);
    }
  }
  return found;
}

std::vector<Import> SymbolTable::possible_imports() const {
  const std::uint64_t limit = std::min(hash_table_.undefined_limit(), capacity());
  if (limit == 0) {
    return imports();
  }
  std::vector<Import> found;
  found.reserve(std::min(limit, usual_imports));
  std::uint64_t bytes_read = 0;
  for (std::uint32_t index = 1; index < limit; ++index) {
    if (const std::optional<Import> one = import_at({index}, bytes_read)) {
      found.push_back(*one);
    }
  }
  return found;
}

/// One name may be defined under several versions, of which all but the default are hidden.
/// - A versioned reference takes that version, or a definition that has no version.
/// - An unversioned one comes from a file that is older than the versions. It takes the oldest
///   version even if that is hidden, or else the default.
inline bool SymbolTable::has_version(std::uint32_t index, const SymbolVersion* version) const {
  constexpr int oldest_version_number = 2;
  const auto entry = version_numbers_.element<std::uint16_t>(index);
  const bool hidden = (entry & version_hidden_bit) != 0;
  if (version == nullptr || !has_version_numbers()) {
    return !hidden || (entry & version_number_mask) <= oldest_version_number;
  }
  const SymbolVersion* own = version_at(index);
  return own != nullptr ? own->same_as(*version) : !hidden && !version->hidden;
}

[[gnu::flatten]] std::uint32_t SymbolTable::index_of(const HashedName& name,
                                                     const SymbolVersion* version) const {
  std::uint32_t last = STN_UNDEF;
  const bool is_defined = hash_table_.find(name, [&](std::uint32_t index) {
    const Elf64_Sym symbol = symbol_at(index);
    last = index;
    return is_definition(symbol) && has_name(symbol, name.text) && has_version(index, version);
  });
  return is_defined ? last : STN_UNDEF;
}

std::optional<std::uint64_t> SymbolTable::size_of(const HashedName& name,
                                                  const SymbolVersion* version) const {
  const std::uint32_t index = hash_table_.may_hold(name) ? index_of(name, version) : STN_UNDEF;
  return index != STN_UNDEF ? std::optional(symbol_at(index).st_size) : std::nullopt;
}

void SymbolTable::for_each_export(const std::function<void(const Export&)>& visit) const {
  const std::uint64_t count = std::min(hash_table_.symbol_count(), capacity());
  std::uint64_t bytes_read = 0;
  for (std::uint64_t index = 1; index < count; ++index) {
    if (const Elf64_Sym symbol = symbol_at(index); is_definition(symbol)) {
      visit({name_of(symbol, bytes_read), version_at(index)});
    }
  }
}

std::uint64_t SymbolTable::capacity() const {
  return symbols_.size() / (is_64_bit_ ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym));
}

inline Elf64_Sym SymbolTable::symbol_at(std::uint64_t index) const {
  if (is_64_bit_) {
    return symbols_.element<Elf64_Sym>(index);
  }
  const auto narrow = symbols_.element<Elf32_Sym>(index);
  return {narrow.st_name,  narrow.st_info,  narrow.st_other,
          narrow.st_shndx, narrow.st_value, narrow.st_size};
}

inline const SymbolVersion* SymbolTable::version_at(std::uint64_t index) const {
  return versions_.numbered(version_numbers_.element<std::uint16_t>(index) & version_number_mask);
}

inline bool SymbolTable::has_name(const Elf64_Sym& symbol, std::string_view name) const {
  return strings_.slice(symbol.st_name, name.size()).view() == name &&
         strings_.read<char>(symbol.st_name + name.size()) == '\0';
}

std::string_view SymbolTable::name_of(const Elf64_Sym& symbol, std::uint64_t& bytes_read) const {
  const std::string_view name = strings_.text(symbol.st_name);
  bytes_read += name.size();
  if (bytes_read > most_name_bytes) {
    throw Error(format("the symbol names of one ELF file exceed the limit of {}",
                       human_size(most_name_bytes)));
  }
  return name;
}

inline std::optional<Import> SymbolTable::import_at(Reference reference,
                                                    std::uint64_t& bytes_read) const {
  const Elf64_Sym symbol = symbol_at(reference.symbol);
  if (!is_visible(symbol) ||
      (symbol.st_shndx != SHN_UNDEF && reference.kind != Reference::Kind::copy)) {
    return std::nullopt;
  }
  return Import{name_of(symbol, bytes_read), version_at(reference.symbol),
                ELF64_ST_BIND(symbol.st_info) == STB_WEAK, reference.kind, symbol.st_size};
}

}  // namespace underpin
