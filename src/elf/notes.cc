#include "elf/notes.h"

namespace underpin {

Bytes gnu_note(const ElfImage& image, Elf64_Word type) {
  constexpr std::uint64_t most_note_bytes = 65536;
  for (const Elf64_Phdr& segment : image.segments()) {
    if (segment.p_type != PT_NOTE) {
      continue;
    }
    const std::uint64_t unit = segment.p_align == 8 ? 8 : 4;
    const auto padded = [&](std::uint64_t size) { return (size + unit - 1) / unit * unit; };
    Bytes rest = image.file().slice(segment.p_offset, std::min(segment.p_filesz, most_note_bytes));
    while (!rest.empty()) {
      const auto note = rest.read<Elf64_Nhdr>(0);
      const std::uint64_t content = padded(sizeof note + note.n_namesz);
      if (note.n_type == type && rest.text(sizeof note) == ELF_NOTE_GNU) {
        return rest.slice(content, note.n_descsz);
      }
      rest = rest.slice(content + padded(note.n_descsz));
    }
  }
  return {};
}

}  // namespace underpin
