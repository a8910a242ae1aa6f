#pragma once

#include <optional>
#include <string>
#include <vector>

#include "system/device_node.h"
#include "system/environment.h"

namespace underpin {

/// A GPU that the kernel's compute driver, KFD, shows to this process.
struct AmdGpu {
  std::string gfx;  ///< "gfx90a"; empty if the kernel is too old to tell
  /// What HSA_OVERRIDE_GFX_VERSION makes ROCm take it for; empty if that is not set.
  std::string overridden_as = {};
  std::optional<DeviceNode> render_node = {};

  /// The target that ROCm looks for in a binary.
  const std::string& target() const { return overridden_as.empty() ? gfx : overridden_as; }

  /// "AMD gfx1031 as gfx1030".
  std::string description() const;
};

/// AMD's GPUs as files show them. ROCm is not asked, and ROCR_VISIBLE_DEVICES is not applied.
struct AmdGpus {
  bool has_card = false;         ///< on the PCI bus; it may be just a display
  bool has_accelerator = false;  ///< one that the bus lists as a processing accelerator
  bool has_driver = false;       ///< the kernel has KFD, which is a part of amdgpu
  std::optional<DeviceNode> kfd = {};
  std::vector<AmdGpu> gpus = {};
  fs::path rocm = {};                 ///< a program of ROCm; empty if none is installed
  std::string invalid_override = {};  ///< a variable that ROCm cannot read, as NAME=VALUE

  /// The target() of each kind of GPU, once.
  Strings targets() const;

  /// Whether a GPU is surely more than a part of the CPU.
  bool has_discrete_gpu() const;
};

/// `top` is where /sys, /dev and /opt are looked for.
AmdGpus observe_amd_gpus(const Environment& environment, const fs::path& top = "/");

/// Just the GPUs, which is quick where there are none.
std::vector<AmdGpu> find_amd_gpus(const Environment& environment, const fs::path& top = "/");

}  // namespace underpin
