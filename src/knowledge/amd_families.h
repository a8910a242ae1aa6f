#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace underpin {

/// AMD GPUs that can share code. knowledge/amd-gpus.toml explains the fields.
struct AmdFamily {
  std::string generic;
  Strings members;
  std::string base;
  std::string version;
  Strings near;
};

const std::vector<AmdFamily>& amd_families();

bool is_integrated_amd_gpu(const std::string& gfx);

}  // namespace underpin
