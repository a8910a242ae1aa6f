#pragma once

#include <optional>
#include <string>

#include "machine/gpus.h"
#include "model/finding.h"

namespace underpin {

/// "SASS sm_80, sm_90; PTX compute_90".
std::string describe_device_code(const DeviceCodes& code);

/// False only if surely none of `code` runs on `gpu`.
bool may_run_on(const DeviceCodes& code, Capability gpu);

/// An error if `file`, which holds `code`, has no kernels that `gpu` runs. A note if the driver
/// must first compile them from PTX.
std::optional<Finding> judge_device_code(const std::string& file, const DeviceCodes& code,
                                         const Gpu& gpu);

}  // namespace underpin
