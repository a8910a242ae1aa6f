#include "elf/abi_tag.h"

#include <array>
#include <charconv>

#include "base/format.h"
#include "elf/notes.h"

namespace underpin {

std::optional<Kernel> Kernel::parse(std::string_view release) {
  Kernel kernel;
  for (const unsigned shift : {16U, 8U, 0U}) {
    unsigned part = 0;
    const char* const end = std::from_chars(release.begin(), release.end(), part).ptr;
    kernel.number |= std::min(part, 0xffU) << shift;
    release = end != release.end() && *end == '.' ? std::string_view(end + 1, release.end()) : "";
  }
  return kernel.number != 0 ? std::optional(kernel) : std::nullopt;
}

std::string Kernel::name() const {
  return is_linux()
             ? format("Linux {}.{}.{}", number >> 16U, (number >> 8U) & 0xffU, number & 0xffU)
             : "a kernel other than Linux";
}

std::optional<Kernel> kernel_in_abi_tag(const ElfImage& image) {
  using Words = std::array<std::uint32_t, 4>;
  const Bytes tag = gnu_note(image, NT_GNU_ABI_TAG);
  if (tag.size() != sizeof(Words)) {
    return std::nullopt;
  }
  Kernel kernel;
  for (const std::uint32_t word : tag.read<Words>(0)) {
    kernel.number = (kernel.number << 8U) | (word & 0xffU);
  }
  return kernel;
}

}  // namespace underpin
