#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "elf/elf_file.h"

namespace underpin {

/// A GPU's compute capability as nvcc writes it: 86 for 8.6, 120 for 12.0.
struct Capability {
  unsigned number = 0;

  auto operator<=>(const Capability&) const = default;

  /// From "sm_86", "86" or "8.6".
  static std::optional<Capability> parse(std::string_view text);

  unsigned generation() const { return number / 10; }
  std::string name() const { return format("sm_{}", number); }
};

/// One architecture that the kernels of a CUDA binary were compiled for.
struct DeviceCode {
  enum class Form {
    sass,  ///< machine code
    ptx,   ///< assembly, which the driver compiles when it is first used
  };
  enum class Reach {
    general,
    family,  ///< suffix f
    exact,   ///< suffix a
  };

  Form form = Form::sass;
  Capability capability;
  Reach reach = Reach::general;

  /// The newest release of CUDA that can have made this SASS; empty if the file does not tell.
  std::string newest_toolkit = {};

  /// A file's code for one architecture counts as one, whatever made it.
  auto operator<=>(const DeviceCode& other) const {
    return std::tie(form, capability, reach) <=>
           std::tie(other.form, other.capability, other.reach);
  }
  bool operator==(const DeviceCode& other) const { return std::is_eq(*this <=> other); }

  /// "sm_90a" or "compute_75".
  std::string name() const;

  /// By the rules for desktop and server GPUs. why/gpu_fit.h knows the exceptions.
  bool runs_on(Capability gpu) const;
};

using DeviceCodes = std::set<DeviceCode>;

/// What the fat binaries in a file hold. Memory use does not depend on their size.
DeviceCodes read_device_code(const ElfFile& file);

/// The same for a section's bytes. `on_progress` is called after every few megabytes.
DeviceCodes read_fat_binaries(Bytes section, const std::function<void()>& on_progress);

}  // namespace underpin
