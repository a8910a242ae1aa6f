#pragma once

#include <functional>

#include "elf/elf_file.h"

namespace underpin {

/// The AMD GPUs that a HIP binary has kernels for, in order and each once: "gfx90a",
/// "gfx11-generic", or "amdgcnspirv" for code that is compiled when it is used. Features such as
/// ":xnack-" are dropped. None if a bundle cannot be read, since the list might then be too short.
Strings read_gfx_targets(const ElfFile& file);

/// The same for a section's bytes. `on_progress` is called after every few megabytes.
Strings read_offload_bundles(Bytes section, const std::function<void()>& on_progress);

}  // namespace underpin
