#pragma once

#include <string>

#include "elf/elf_file.h"

namespace underpin {

/// Whether `file` is a sound 64-bit library with $ORIGIN in its RPATH or RUNPATH.
bool needs_fixed_origin(const ElfFile& file);

/// The bytes of a copy of such a library in which `origin` stands for $ORIGIN, so that the copy
/// finds its siblings from any folder.
std::string with_fixed_origin(const ElfFile& library, const fs::path& origin);

/// The bytes of a copy of a program or library that also searches `folders`, after its own. Nothing
/// if the file cannot be changed safely.
std::optional<std::string> with_longer_search_path(const ElfFile& file, const Strings& folders);

}  // namespace underpin
