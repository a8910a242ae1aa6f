#include "elf/build_id.h"

#include "base/format.h"
#include "elf/notes.h"

namespace underpin {

std::string build_id(const ElfImage& image) {
  constexpr std::uint64_t longest_id = 64;
  const Bytes id = gnu_note(image, NT_GNU_BUILD_ID);
  std::string digits;
  for (const char byte : id.size() <= longest_id ? id.view() : "") {
    digits += format("{:02x}", static_cast<unsigned char>(byte));
  }
  return digits;
}

}  // namespace underpin
