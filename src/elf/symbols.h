#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "elf/hash_table.h"
#include "elf/relocations.h"
#include "elf/versions.h"

namespace underpin {

/// A symbol that a file expects another to define.
struct Import {
  std::string_view name;
  const SymbolVersion* version = nullptr;  ///< points into the file's table; null for none
  bool weak = false;                       ///< it may stay undefined
  Reference::Kind kind = Reference::Kind::address;
  std::uint64_t size = 0;  ///< of a variable that the file copies: the room that it has for it
};

struct Export {
  std::string_view name;
  const SymbolVersion* version = nullptr;
};

/// The dynamic symbols of a file.
class SymbolTable {
 public:
  SymbolTable() = default;

  /// Throws DefectFound.
  explicit SymbolTable(const ElfImage& image);

  const VersionTables& versions() const { return versions_; }
  bool has_version_numbers() const { return !version_numbers_.empty(); }

  /// What the relocations refer to, in the order in which the loader binds it. An undefined symbol
  /// that nothing refers to is never looked up. Throws Error past the limit on names.
  std::vector<Import> imports() const;

  /// For a shared library: at least the symbols of imports(), without their kind and order. This
  /// reads a few pages where the relocations of a large library fill megabytes.
  std::vector<Import> possible_imports() const;

  /// Whether the loader would bind a reference to a definition in this file.
  bool defines(const HashedName& name, const SymbolVersion* version) const {
    return hash_table_.may_hold(name) && index_of(name, version) != STN_UNDEF;
  }

  /// The size in bytes of that definition.
  std::optional<std::uint64_t> size_of(const HashedName& name, const SymbolVersion* version) const;

  /// Throws Error past the limit on names.
  void for_each_export(const std::function<void(const Export&)>& visit) const;

 private:
  /// STN_UNDEF if there is no such definition.
  std::uint32_t index_of(const HashedName& name, const SymbolVersion* version) const;
  bool has_version(std::uint32_t index, const SymbolVersion* version) const;
  std::uint64_t capacity() const;
  Elf64_Sym symbol_at(std::uint64_t index) const;
  const SymbolVersion* version_at(std::uint64_t index) const;
  bool has_name(const Elf64_Sym& symbol, std::string_view name) const;
  std::string_view name_of(const Elf64_Sym& symbol, std::uint64_t& bytes_read) const;
  std::optional<Import> import_at(Reference reference, std::uint64_t& bytes_read) const;

  bool is_64_bit_ = true;
  Bytes symbols_;
  Bytes strings_;
  Bytes version_numbers_;
  VersionTables versions_;
  SymbolHashTable hash_table_;
  Relocations relocations_;
};

}  // namespace underpin
