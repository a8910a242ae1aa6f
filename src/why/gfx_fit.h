#pragma once

#include <optional>
#include <string>

#include "machine/amd_gpus.h"
#include "model/finding.h"

namespace underpin {

/// Nothing if `file`, whose kernels are for `targets`, may run on one of `gpus`, or if either is
/// unknown. One is enough, because the other is often the display GPU in the CPU. Else an error,
/// or a warning where some builds of ROCm take the code of a near GPU instead.
std::optional<Finding> judge_gfx_targets(const std::string& file, const Strings& targets,
                                         const std::vector<AmdGpu>& gpus);

}  // namespace underpin
