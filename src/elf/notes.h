#pragma once

#include "elf/image.h"

namespace underpin {

/// The content of the first GNU note with an NT_GNU_ `type`; empty if there is none.
Bytes gnu_note(const ElfImage& image, Elf64_Word type);

}  // namespace underpin
