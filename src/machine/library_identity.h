#pragma once

#include <string_view>

#include "elf/elf_file.h"
#include "system/root.h"

namespace underpin {

// What a file that answers to a library's name really is.

/// Whether a file that calls itself `soname` is another version of the library called `name`.
/// Another name altogether is deliberate, as when libblas.so.3 is OpenBLAS.
bool is_another_abi(std::string_view soname, std::string_view name);

/// Whether the file is meant for the linker alone: it has the right symbols, and they do nothing.
bool is_link_stub(const fs::path& path, const ElfFile& file, const Root& root);

/// "libmpi.so" for "libmpi.so.12"; empty for a name that is no library's.
std::string library_stem(const std::string& name);

}  // namespace underpin
