#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "elf/image.h"

namespace underpin {

/// A kernel as glibc packs it: one byte for the system, which is 0 for Linux, and then one for each
/// of the three numbers of its release. So every other system comes after every Linux.
struct Kernel {
  std::uint32_t number = 0;

  auto operator<=>(const Kernel&) const = default;

  /// From "4.18.0-553.el8" or "2.4". Nothing unless it starts with a number above 0.
  static std::optional<Kernel> parse(std::string_view release);

  bool is_linux() const { return number >> 24U == 0; }

  /// "Linux 4.18.0".
  std::string name() const;
};

/// The oldest kernel that a file's `.note.ABI-tag` allows. Few libraries have one; Qt's do.
std::optional<Kernel> kernel_in_abi_tag(const ElfImage& image);

}  // namespace underpin
