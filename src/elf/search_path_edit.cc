// The string table has no room to grow, and the table of segments has none for another entry. So a
// new segment is appended that holds a longer copy of each. No address that code uses moves.
//
//   | old file | padding | segment table + 1 | old strings + new strings |
//
// Before Linux 5.18, the kernel tells a program that its segment table is at the first segment's
// address plus the table's offset. The padding makes that true.

#include "elf/search_path_edit.h"

#include <cstring>

namespace underpin {
namespace {

/// The largest page size of the architectures that underpin knows.
constexpr std::uint64_t new_segment_alignment = 65536;
constexpr std::uint64_t most_padding = 256'000'000;

std::uint64_t next_aligned(std::uint64_t value) {
  return (value + new_segment_alignment - 1) / new_segment_alignment * new_segment_alignment;
}

template <typename Record>
void overwrite(std::string& bytes, std::uint64_t offset, const Record& record) {
  if (Bytes(bytes).holds(offset, sizeof record)) {
    std::memcpy(&bytes[offset], &record, sizeof record);
  }
}

/// Where a table lies in the file and in memory.
struct Placement {
  std::uint64_t offset;
  std::uint64_t address;
  std::uint64_t size;
};

Elf64_Phdr read_only_segment(Elf64_Word type, const Placement& at, std::uint64_t alignment) {
  return {type, PF_R, at.offset, at.address, at.address, at.size, at.size, alignment};
}

/// Linkers leave a few unused entries after the one that ends the table. Two are enough.
bool has_spare_dynamic_entries(const ElfImage& image) {
  return (image.dynamic_entries().size() + 3) * sizeof(Elf64_Dyn) <=
         image.segment(PT_DYNAMIC)->p_filesz;
}

/// The offsets are into the new strings.
void point_dynamic_entries_at(const Placement& strings, std::uint64_t search_path_offset,
                              const std::vector<Elf64_Dyn>& added, const ElfImage& image,
                              std::string& copy) {
  std::vector<Elf64_Dyn> entries = image.dynamic_entries();
  entries.insert(entries.end(), added.begin(), added.end());
  entries.push_back({DT_NULL, {}});
  std::uint64_t offset = image.segment(PT_DYNAMIC)->p_offset;
  for (Elf64_Dyn entry : entries) {
    if (entry.d_tag == DT_STRTAB) {
      entry.d_un.d_ptr = strings.address;
    } else if (entry.d_tag == DT_STRSZ) {
      entry.d_un.d_val = strings.size;
    } else if (entry.d_tag == DT_RPATH || entry.d_tag == DT_RUNPATH) {
      entry.d_un.d_val = search_path_offset;
    }
    overwrite(copy, offset, entry);
    offset += sizeof entry;
  }
}

/// The loader ignores sections, but the linker finds the strings through them.
void point_section_at(const Placement& strings, const ElfImage& image, std::string& copy) {
  for (std::uint64_t index = 0; index < image.header().e_shnum; ++index) {
    const std::uint64_t offset = image.header().e_shoff + (index * sizeof(Elf64_Shdr));
    auto section = image.file().read<Elf64_Shdr>(offset);
    if (section.sh_type == SHT_STRTAB && section.sh_addr == image.dynamic_value(DT_STRTAB)) {
      section.sh_offset = strings.offset;
      section.sh_addr = strings.address;
      section.sh_size = strings.size;
      overwrite(copy, offset, section);
    }
  }
}

std::string_view effective_search_path(const ElfFile& file) {
  return file.runpath().value_or(file.rpath().value_or(""));
}

std::string expand_origin(std::string_view search_path, std::string_view origin) {
  return replace_all(replace_all(search_path, "${ORIGIN}", origin), "$ORIGIN", origin);
}

/// Where the new segment table goes.
Placement place_after_all(const ElfImage& image) {
  const Elf64_Phdr* const first = image.segment(PT_LOAD);
  const std::uint64_t base = first->p_vaddr - first->p_offset;
  std::uint64_t end = image.file().size();
  for (const Elf64_Phdr& segment : image.segments()) {
    if (segment.p_type == PT_LOAD) {
      end = std::max(end, segment.p_vaddr + segment.p_memsz - base);
    }
  }
  const std::uint64_t size = (image.segments().size() + 1) * sizeof(Elf64_Phdr);
  const std::uint64_t offset =
      next_aligned(image.segment(PT_INTERP) == nullptr ? image.file().size() : end);
  return {offset, base + next_aligned(end), size};
}

std::string rewritten(const ElfImage& image, const std::string& search_path,
                      const std::string& library) {
  const Bytes old_strings =
      image.dynamic_table(DT_STRTAB).slice(0, image.dynamic_value(DT_STRSZ).value_or(0));
  const std::string new_strings = search_path + '\0' + library + '\0';
  std::vector<Elf64_Dyn> added;
  if (!library.empty()) {
    added.push_back({DT_NEEDED, {old_strings.size() + search_path.size() + 1}});
  }
  if (!search_path.empty() && !image.dynamic_value(DT_RPATH) && !image.dynamic_value(DT_RUNPATH)) {
    added.push_back({DT_RUNPATH, {}});
  }
  const Placement table = place_after_all(image);
  const Placement strings{table.offset + table.size, table.address + table.size,
                          old_strings.size() + new_strings.size()};
  std::vector<Elf64_Phdr> segments = image.segments();
  for (Elf64_Phdr& segment : segments) {
    if (segment.p_type == PT_PHDR) {
      segment = read_only_segment(PT_PHDR, table, alignof(Elf64_Phdr));
    }
  }
  segments.push_back(read_only_segment(
      PT_LOAD, {table.offset, table.address, table.size + strings.size}, new_segment_alignment));

  std::string copy(image.file().view());
  copy.resize(table.offset);
  copy.append(reinterpret_cast<const char*>(segments.data()), table.size);
  copy.append(old_strings.view()).append(new_strings);

  Elf64_Ehdr header = image.header();
  header.e_phoff = table.offset;
  header.e_phnum = static_cast<Elf64_Half>(segments.size());
  overwrite(copy, 0, header);
  point_dynamic_entries_at(strings, old_strings.size(), added, image, copy);
  point_section_at(strings, image, copy);
  return copy;
}

bool is_editable(const ElfFile& file) {
  const ElfImage& image = file.image();
  return !file.defect() && image.is_64_bit() && image.segment(PT_LOAD) != nullptr &&
         image.dynamic_value(DT_STRTAB) &&
         place_after_all(image).offset - image.file().size() <= most_padding;
}

/// Some programs look for data of their own at the end of their file.
bool ends_with_section_table(const ElfImage& image) {
  return image.header().e_shoff + (image.header().e_shnum * sizeof(Elf64_Shdr)) ==
         image.file().size();
}

}  // namespace

bool needs_fixed_origin(const ElfFile& file) {
  const std::string_view search_path = effective_search_path(file);
  return expand_origin(search_path, "") != search_path && !file.defect_as_library() &&
         is_editable(file);
}

std::string with_fixed_origin(const ElfFile& library, const fs::path& origin) {
  return rewritten(library.image(), expand_origin(effective_search_path(library), origin.native()),
                   "");
}

std::optional<std::string> with_additions(const ElfFile& file, const LoaderAdditions& additions) {
  if (!is_editable(file) || !ends_with_section_table(file.image()) ||
      !has_spare_dynamic_entries(file.image())) {
    return std::nullopt;
  }
  Strings folders = additions.folders;
  if (const std::string_view own = effective_search_path(file); !own.empty()) {
    folders.emplace(folders.begin(), own);
  }
  return rewritten(file.image(), join(folders, ":"), additions.library);
}

}  // namespace underpin
