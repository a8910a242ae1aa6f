#pragma once

#include <string>
#include <vector>

#include "elf/device_code.h"
#include "system/environment.h"

namespace underpin {

struct Gpu {
  Capability capability;
  std::string model = {};      ///< empty for one that the user only named
  bool may_be_hidden = false;  ///< only the driver could tell, and it cannot be asked
};

/// Whether find_gpus() has anyone to ask. It is quick where that is slow.
bool may_have_gpus(const Environment& environment);

/// One NVIDIA GPU of each capability among those that a CUDA program would see here.
std::vector<Gpu> find_gpus(const Environment& environment);

}  // namespace underpin
