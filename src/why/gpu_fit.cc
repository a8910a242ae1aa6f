#include "why/gpu_fit.h"

namespace underpin {

std::string describe_device_code(const DeviceCodes& code) {
  Strings parts;
  for (const auto form : {DeviceCode::Form::sass, DeviceCode::Form::ptx}) {
    Strings names;
    for (const DeviceCode& one : code) {
      if (one.form == form) {
        names.push_back(one.name());
      }
    }
    if (!names.empty()) {
      parts.push_back((form == DeviceCode::Form::sass ? "SASS " : "PTX ") + join(names, ", "));
    }
  }
  return join(parts, "; ");
}

std::optional<Finding> judge_device_code(const std::string& file, const DeviceCodes& code,
                                         const Gpu& gpu) {
  const auto has = [&](DeviceCode::Form form) {
    return std::ranges::any_of(code, [&](const DeviceCode& one) {
      return one.form == form && one.runs_on(gpu.capability);
    });
  };
  if (code.empty() || has(DeviceCode::Form::sass)) {
    return std::nullopt;
  }
  const std::string name = gpu.capability.name();
  const std::string described = gpu.model.empty() ? name : format("{} ({})", name, gpu.model);
  Finding finding{Cause::gpu_arch_not_built, name, Severity::error,
                  format("{} has no code for {}", file, described)};
  finding.observe("it has " + describe_device_code(code));
  if (has(DeviceCode::Form::ptx)) {
    finding.severity = Severity::note;
    finding.summary = format("{} has only PTX for {}", file, described);
    finding.observe("the driver compiles that at first use, if it is as new as the toolkit was");
  } else {
    finding.observe("machine code runs within its own generation, and PTX only on later GPUs");
    finding.avoid.emplace_back(
        "do not just set TORCH_CUDA_ARCH_LIST or CUDAARCHS: they act only on a new build");
  }
  finding.remedies.push_back(
      {format("install a build for {0}, or rebuild with -gencode arch=compute_{1},code={0}", name,
              gpu.capability.number)});
  return finding;
}

}  // namespace underpin
