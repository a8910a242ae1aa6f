#pragma once

#include <optional>
#include <string>

#include "elf/abi_tag.h"
#include "elf/elf_file.h"
#include "system/cpu.h"

namespace underpin {

/// What one build of glibc's loader does on one machine. Distributions compile in different folders
/// and backport features, so these are read from the loader's own file.
struct Glibc {
  Architecture architecture;
  int minor_version = 0;  ///< the N of glibc 2.N
  Strings default_folders;
  std::string lib;       ///< what $LIB stands for
  std::string platform;  ///< what $PLATFORM stands for

  /// The subfolders for tuned builds that are tried, best first, before each folder itself.
  Strings tuned_subfolders;

  /// The highest x86-64-vN that a file may be marked as needing; nothing if marks are not checked.
  std::optional<int> cpu_level = {};

  /// The kernel that ABI tags are held against; nothing from glibc 2.36 on, which ignores them.
  std::optional<Kernel> kernel = {};

  /// Nothing where pages have the smallest size, which ElfFile checks.
  std::optional<std::uint64_t> large_page_size = {};

  /// Nothing if `interpreter` is not glibc's loader.
  static std::optional<Glibc> read(const ElfFile& interpreter, const Cpu& cpu,
                                   std::optional<Kernel> kernel);

  /// Before 2.33, the loader does not tell its version, and read() gives only a lower bound.
  static constexpr int first_that_tells_version = 33;
  void take_version_from(const ElfFile& libc);

  /// Whether the loader takes a library to be absent, because its ABI tag asks for a newer kernel.
  bool refuses_abi_tag(const ElfFile& library) const;

  /// Whether the library was linked for smaller pages than this kernel has.
  bool refuses_alignment(const ElfFile& library) const;
};

/// Where the ABI puts the loader; nothing for an architecture that is not modelled.
std::optional<std::string> standard_interpreter(const Architecture& architecture);

}  // namespace underpin
