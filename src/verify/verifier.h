#pragma once

#include "machine/gpu_stack.h"
#include "machine/prerequisites.h"
#include "verify/check.h"

namespace underpin {

inline constexpr auto check_names =
    std::to_array<std::string_view>({"cuda", "nccl", "mpi", "torch", "tensorflow", "jax",
                                     "onnxruntime", "paddle", "mindspore", "cntk"});

struct VerifyOptions {
  /// With `expected`, a framework must use the GPU if the machine has one.
  enum class Device { expected, cpu, gpu };

  Device device = Device::expected;
  std::string python;  ///< empty for the one on PATH
  int ranks = 2;
};

/// Runs smoke tests, each in a child with a time limit, and looks at the machine once for them all.
class Verifier {
 public:
  Verifier(Prober prober, VerifyOptions options);

  /// `name` is one of check_names. Unless it `is_asked_for`, a skipped check has no findings.
  Check run(const std::string& name, bool is_asked_for);

 private:
  Check check_cuda();
  Check check_nccl();
  Check check_mpi();
  Check check_framework(const std::string& name);

  const GpuStack& gpu();
  const CudaStack& cuda();
  const NeedSearch& frameworks();

  /// Why no GPU can be used.
  Finding gpu_obstacle();
  std::optional<Finding> why_not_on_gpu(const std::string& name, const std::string& title,
                                        const Trial& trial);
  std::optional<Finding> obstacle_for(const std::string& platform);

  /// The root cause of a probe's failure, checked against this machine.
  Finding diagnose_trial(const Strings& command, const Trial& trial) const;

  Prober prober_;
  VerifyOptions options_;
  Loader loader_;
  Host host_;
  Settings settings_;
  fs::path python_;
  std::optional<GpuStack> gpu_;
  std::optional<CudaStack> cuda_;
  std::optional<NeedSearch> frameworks_;
};

}  // namespace underpin
