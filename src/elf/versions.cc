#include "elf/versions.h"

#include <algorithm>

#include "base/text.h"
#include "elf/defect.h"

namespace underpin {
namespace {

constexpr std::size_t longest_version_name = 4096;
constexpr std::size_t most_versions = 4096;
constexpr std::size_t usual_versions = 16;

/// Visits a list in which each record gives the distance to the next. The records of version
/// tables have one layout for both word sizes.
template <typename Record, typename Visit>
void walk_records(Bytes table, Elf64_Word Record::* next, Visit visit) {
  for (std::size_t count = 0; count < most_versions; ++count) {
    if (!table.holds(0, sizeof(Record))) {
      throw DefectFound{Defect::malformed};
    }
    const auto record = table.read<Record>(0);
    visit(record, table);
    if (record.*next == 0) {
      return;
    }
    table = table.slice(record.*next);
  }
  throw DefectFound{Defect::over_limit};
}

std::string_view version_text(Bytes strings, Elf64_Word offset) {
  return strings.slice(offset, longest_version_name).text(0);
}

}  // namespace

VersionTables::VersionTables(const ElfImage& image) {
  const Bytes strings = image.dynamic_table(DT_STRTAB);
  if (const Bytes table = image.dynamic_table(DT_VERNEED); !table.empty()) {
    read_needs(table, strings);
  }
  if (const Bytes table = image.dynamic_table(DT_VERDEF); !table.empty()) {
    read_definitions(table, strings);
  }
}

void VersionTables::read_needs(Bytes table, Bytes strings) {
  if (table.read<Elf64_Verneed>(0).vn_version != VER_NEED_CURRENT) {
    throw DefectFound{Defect::malformed};
  }
  needed_.reserve(usual_versions);
  by_number_.reserve(usual_versions);
  walk_records(table, &Elf64_Verneed::vn_next, [&](const Elf64_Verneed& library, Bytes rest) {
    const auto add = [&](const Elf64_Vernaux& need, Bytes /*rest*/) {
      if (needed_.size() == most_versions) {
        throw DefectFound{Defect::over_limit};
      }
      needed_.push_back({.name = version_text(strings, need.vna_name),
                         .file = version_text(strings, library.vn_file),
                         .hash = need.vna_hash,
                         .weak = (need.vna_flags & VER_FLG_WEAK) != 0,
                         .hidden = (need.vna_other & version_hidden_bit) != 0});
      assign_number(need.vna_other, needed_.back());
    };
    walk_records(rest.slice(library.vn_aux), &Elf64_Vernaux::vna_next, add);
  });
}

void VersionTables::read_definitions(Bytes table, Bytes strings) {
  walk_records(table, &Elf64_Verdef::vd_next, [&](const Elf64_Verdef& definition, Bytes rest) {
    const Elf64_Word name = rest.read<Elf64_Verdaux>(definition.vd_aux).vda_name;
    defined_.push_back({.name = version_text(strings, name), .hash = definition.vd_hash});
    if ((definition.vd_flags & VER_FLG_BASE) == 0) {
      assign_number(definition.vd_ndx, defined_.back());
    }
  });
}

void VersionTables::assign_number(std::uint16_t number, const SymbolVersion& version) {
  const std::size_t index = number & version_number_mask;
  by_number_.resize(std::max(by_number_.size(), index + 1));
  by_number_[index] = version;
}

bool VersionTables::defines(const SymbolVersion& version) const {
  return std::ranges::any_of(defined_, [&](const auto& own) { return own.same_as(version); });
}

bool VersionTables::defines(std::string_view name) const {
  return std::ranges::find(defined_, name, &SymbolVersion::name) != defined_.end();
}

std::string VersionTables::newest_of(const std::string& series) const {
  std::string newest;
  for (const SymbolVersion& version : defined_) {
    if (const std::string name(version.name);
        series_of(name) == series && version_less(newest, name)) {
      newest = name;
    }
  }
  return newest;
}

}  // namespace underpin
