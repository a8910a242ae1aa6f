#include "doctor/doctor.h"
#include "verify/verifier.h"

namespace underpin {
namespace {

std::string gpu_list(const std::vector<GpuDevice>& gpus) {
  return gpus.size() == 1 ? "the " + gpus.front().model : counted(gpus.size(), "GPU");
}

/// By ncclResult_t.
Finding nccl_refusal(const CudaAnswer& answer) {
  constexpr int cuda_error = 1;
  constexpr int system_error = 2;
  Finding finding{Cause::interconnect_failure, "NCCL", Severity::error,
                  format("{} fails with NCCL's error {}", answer.last_call, answer.error)};
  if (answer.error == cuda_error) {
    finding.cause = Cause::undetermined;
    finding.evidence = {
        {"a call of CUDA failed: this NCCL may be for a newer driver, or another GPU"}};
  } else if (answer.error == system_error) {
    finding.evidence = {
        {"a system call failed: often /dev/shm is too small, or no interface fits"}};
  }
  finding.remedies.push_back({"show more details", "NCCL_DEBUG=INFO underpin verify nccl"});
  return finding;
}

}  // namespace

Check Verifier::check_cuda() {
  const GpuStack& stack = gpu();
  if (!stack.works()) {
    const DriverState& driver = stack.driver;
    const bool is_installed = driver.has_card || !driver.module_version.empty() ||
                              (stack.answer && stack.answer->outcome == CudaAnswer::Outcome::hung);
    Finding obstacle = gpu_obstacle();
    if (!is_installed && !driver.library && stack.installation.off_switch.empty()) {
      obstacle.summary = "this machine has no NVIDIA GPU and no driver";
    }
    return is_installed ? Check::failed("cuda", obstacle) : Check::skipped("cuda", obstacle);
  }
  const CudaAnswer answer = CudaAnswer::read(prober_.run_cuda_probe({"kernel"}));
  Check check =
      answer.outcome == CudaAnswer::Outcome::done && answer.right_results == stack.devices().size()
          ? Check::passed("cuda",
                          format("a kernel gave the right result on {}; the driver supports "
                                 "CUDA {}",
                                 gpu_list(answer.gpus), answer.newest_cuda))
          : Check::failed("cuda", explain_cuda_answer(answer));
  check.gpus = stack.devices();
  if (const auto& toolkits = cuda().toolkits; !toolkits.empty()) {
    if (const auto too_old = judge_driver_age(stack, toolkits.front().version)) {
      check.findings.push_back(*too_old);
    }
  }
  return check;
}

Check Verifier::check_nccl() {
  const CudaLibrary& nccl = cuda().nccl;
  if (nccl.library.empty()) {
    return Check::skipped("nccl", {Cause::missing_library, "libnccl.so.2", Severity::error,
                                   "libnccl.so.2 is not installed"});
  }
  if (!gpu().works()) {
    Check check = Check::skipped("nccl", gpu_obstacle());
    check.summary = format("NCCL {} is installed, but no GPU can be used", nccl.library_version);
    return check;
  }
  const Trial trial = prober_.run_cuda_probe({"nccl", nccl.library});
  const CudaAnswer answer = CudaAnswer::read(trial);
  if (answer.outcome == CudaAnswer::Outcome::done && answer.right_results > 0) {
    return Check::passed("nccl", format("NCCL {} summed a vector over {}", nccl.library_version,
                                        gpu_list(answer.gpus)));
  }
  if (answer.outcome == CudaAnswer::Outcome::unloadable) {
    return Check::failed("nccl", {.cause = Cause::broken_library,
                                  .subject = nccl.library.filename(),
                                  .summary = format("{} does not load", nccl.library),
                                  .evidence = {{answer.detail}}});
  }
  if (answer.outcome == CudaAnswer::Outcome::refused && answer.last_call.starts_with("nccl")) {
    return Check::failed("nccl", nccl_refusal(answer));
  }
  if (answer.outcome == CudaAnswer::Outcome::hung || answer.outcome == CudaAnswer::Outcome::wrong) {
    return Check::failed(
        "nccl", {.cause = Cause::interconnect_failure,
                 .subject = "NCCL",
                 .summary = answer.detail.empty() ? "the all-reduce hangs in " + answer.last_call
                                                  : "the all-reduce is wrong " + answer.detail,
                 .remedies = {{"if this passes, the problem is peer-to-peer traffic, often because "
                               "of ACS or an IOMMU",
                               "NCCL_P2P_DISABLE=1 underpin verify nccl"}}});
  }
  return Check::failed("nccl", explain_cuda_answer(answer));
}

}  // namespace underpin
