#include "elf/device_code.h"

#include <charconv>

#include "base/pattern.h"

namespace underpin {
namespace {

// A section holds one fat binary for each source file, and a fat binary holds one entry for each
// architecture. Only an entry's payload is ever compressed, so its header tells nearly all.
// NVIDIA does not document the layout; the tests compare what we read with cuobjdump.

constexpr std::uint32_t fat_binary_magic = 0xba55ed50;

struct FatBinaryHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t content_size;
};

struct FatEntryHeader {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_size;
  std::uint64_t payload_size;
  std::uint32_t compressed_size;
  std::uint32_t options_offset;
  std::uint32_t code_version;
  std::uint32_t capability;
  std::uint64_t name_place;
  std::uint64_t flags;
};

constexpr std::uint16_t ptx_entry = 1;
constexpr std::uint16_t sass_entry = 2;
constexpr std::uint64_t exact_flag = 0x100000;
constexpr std::uint64_t family_flag = 0x200000;

constexpr unsigned lowest_capability = 10;
constexpr unsigned highest_capability = 999;
constexpr std::uint64_t progress_step = 2 << 20;

std::optional<DeviceCode> code_of(const FatEntryHeader& entry) {
  if ((entry.kind != ptx_entry && entry.kind != sass_entry) ||
      entry.capability < lowest_capability || entry.capability > highest_capability) {
    return std::nullopt;
  }
  DeviceCode code{entry.kind == ptx_entry ? DeviceCode::Form::ptx : DeviceCode::Form::sass,
                  {entry.capability}};
  if ((entry.flags & exact_flag) != 0) {
    code.reach = DeviceCode::Reach::exact;
  } else if ((entry.flags & family_flag) != 0) {
    code.reach = DeviceCode::Reach::family;
  }
  return code;
}

/// CUDA 13 gives all SASS a new format, which names its release unless it is compressed.
std::string newest_toolkit_for(const FatEntryHeader& entry, Bytes payload) {
  constexpr std::uint32_t format_of_cuda_13 = 0x10008;
  constexpr std::uint64_t most_bytes_searched = 256'000;
  static const Pattern release(R"(Cuda compilation tools, release (\d+\.\d+),)");
  if (entry.code_version < format_of_cuda_13) {
    return "12.9";
  }
  const std::string_view start = payload.slice(0, most_bytes_searched).view();
  const Strings found = start.starts_with(ELFMAG) ? release.find_all(start) : Strings();
  return found.empty() ? "" : found.front();
}

}  // namespace

std::optional<Capability> Capability::parse(std::string_view text) {
  std::string digits(text.substr(text.starts_with("sm_") ? 3 : 0));
  if (digits.size() > 2 && digits[digits.size() - 2] == '.') {
    digits.erase(digits.size() - 2, 1);
  }
  unsigned number = 0;
  const char* const end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, number).ptr != end || number < lowest_capability ||
      number > highest_capability) {
    return std::nullopt;
  }
  return Capability{number};
}

std::string DeviceCode::name() const {
  std::string text = format("{}_{}", form == Form::ptx ? "compute" : "sm", capability.number);
  if (reach != Reach::general) {
    text += reach == Reach::exact ? 'a' : 'f';
  }
  return text;
}

/// Machine code runs on the later GPUs of its own generation, and only PTX on later generations.
bool DeviceCode::runs_on(Capability gpu) const {
  if (reach == Reach::exact) {
    return gpu == capability;
  }
  const bool crosses_generations = form == Form::ptx && reach == Reach::general;
  return gpu >= capability && (crosses_generations || gpu.generation() == capability.generation());
}

DeviceCodes read_fat_binaries(Bytes section, const std::function<void()>& on_progress) {
  DeviceCodes found;
  std::uint64_t reported = 0;
  std::uint64_t end_of_binary = 0;
  for (std::uint64_t at = 0; at < section.size();) {
    if (at - reported > progress_step) {
      on_progress();
      reported = at;
    }
    if (at < end_of_binary) {
      const auto entry = section.read<FatEntryHeader>(at);
      const bool fits = entry.header_size >= sizeof entry && entry.payload_size < section.size();
      if (std::optional<DeviceCode> code = code_of(entry); code && fits && !found.contains(*code)) {
        if (code->form == DeviceCode::Form::sass) {
          code->newest_toolkit =
              newest_toolkit_for(entry, section.slice(at + entry.header_size, entry.payload_size));
        }
        found.insert(*code);
      }
      at = fits ? at + entry.header_size + entry.payload_size : end_of_binary;
    } else if (const auto header = section.read<FatBinaryHeader>(at);
               header.magic == fat_binary_magic && header.header_size >= sizeof header) {
      at += header.header_size;
      end_of_binary = at + std::min(header.content_size, section.size());
    } else {
      at = (at / 8 + 1) * 8;  // padding
    }
  }
  return found;
}

DeviceCodes read_device_code(const ElfFile& file) {
  DeviceCodes found;
  if (const Bytes section = file.image().section(".nv_fatbin"); !section.empty()) {
    found = read_fat_binaries(section, [&] { file.release_pages(); });
    file.release_pages();
  }
  return found;
}

}  // namespace underpin
