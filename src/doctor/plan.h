#pragma once

#include "knowledge/compatibility.h"
#include "model/finding.h"

namespace underpin {

/// A machine that does not exist yet. Any field may be empty.
struct MachineWish {
  std::string cuda;
  std::string gpu;
  std::string distribution;
};

struct MachinePlan {
  std::optional<GpuKind> gpu;
  std::optional<DistributionRelease> distribution;
  /// The one that was named, or else the newest that suits the rest.
  ToolkitRelease toolkit;
  /// How to have nvcc compile for the GPU; empty if none is named or it cannot.
  std::string nvcc_flag;
  Findings findings;
};

/// An Error for a name that the tables do not have.
MachinePlan plan_machine(const MachineWish& wish);

}  // namespace underpin
