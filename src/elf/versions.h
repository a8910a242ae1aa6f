#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "elf/image.h"

namespace underpin {

/// A symbol version, such as GLIBC_2.17, that a file defines or needs.
struct SymbolVersion {
  std::string_view name;
  std::string_view file;  ///< the library that it is needed from; empty for a definition
  std::uint32_t hash = 0;
  bool weak = false;    ///< its absence is only a warning
  bool hidden = false;  ///< an unversioned definition does not stand in for it

  bool same_as(const SymbolVersion& other) const {
    return hash == other.hash && name == other.name;
  }
};

/// "GLIBCXX_" for "GLIBCXX_3.4.30".
inline std::string series_of(std::string_view version) {
  return std::string(version.substr(0, version.find_last_not_of("0123456789.") + 1));
}

/// DT_VERNEED and DT_VERDEF. Both number their entries, and DT_VERSYM gives each symbol a number.
class VersionTables {
 public:
  VersionTables() = default;

  /// Throws DefectFound.
  explicit VersionTables(const ElfImage& image);

  const std::vector<SymbolVersion>& needed() const { return needed_; }

  /// Starts with the file's own name, unless the file defines no versions at all.
  const std::vector<SymbolVersion>& defined() const { return defined_; }

  bool defines(const SymbolVersion& version) const;
  bool defines(std::string_view name) const;

  /// The highest that is defined of a series such as "GLIBCXX_"; empty if there is none.
  std::string newest_of(const std::string& series) const;

  /// Nothing for the numbers that mean "no version".
  const SymbolVersion* numbered(std::uint16_t number) const {
    return number < by_number_.size() && by_number_[number].hash != 0 ? &by_number_[number]
                                                                      : nullptr;
  }

 private:
  void read_needs(Bytes table, Bytes strings);
  void read_definitions(Bytes table, Bytes strings);
  void assign_number(std::uint16_t number, const SymbolVersion& version);

  std::vector<SymbolVersion> needed_;
  std::vector<SymbolVersion> defined_;
  std::vector<SymbolVersion> by_number_;
};

/// The parts of an entry of DT_VERSYM.
inline constexpr std::uint16_t version_number_mask = 0x7fff;
inline constexpr std::uint16_t version_hidden_bit = 0x8000;

}  // namespace underpin
