#pragma once

#include <string>

#include "elf/elf_file.h"

namespace underpin {

/// Whether `file` is a sound 64-bit library with $ORIGIN in its RPATH or RUNPATH.
bool needs_fixed_origin(const ElfFile& file);

/// The bytes of a copy of such a library in which `origin` stands for $ORIGIN, so that the copy
/// finds its siblings from any folder.
std::string with_fixed_origin(const ElfFile& library, const fs::path& origin);

/// What a program or library gets besides what it has.
struct LoaderAdditions {
  Strings folders = {};      ///< searched after its own
  std::string library = {};  ///< one more that it needs, unless this is empty
};

/// The bytes of a copy with these. Nothing if the file cannot be changed safely.
std::optional<std::string> with_additions(const ElfFile& file, const LoaderAdditions& additions);

}  // namespace underpin
