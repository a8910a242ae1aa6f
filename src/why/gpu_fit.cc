#include "why/gpu_fit.h"

#include "knowledge/compatibility.h"

namespace underpin {
namespace {

enum class Fit { no, maybe, yes };

/// Only general PTX crosses between a Tegra and any other GPU, with the exceptions of gpus.toml.
Fit fit_on(const DeviceCode& code, Capability gpu) {
  const TegraGpu* const built_for = tegra_gpu(code.capability);
  const TegraGpu* const board = tegra_gpu(gpu);
  const bool is_portable =
      code.form == DeviceCode::Form::ptx && code.reach == DeviceCode::Reach::general;
  if (is_portable || (built_for == nullptr && board == nullptr)) {
    return code.runs_on(gpu) ? Fit::yes : Fit::no;
  }
  if (built_for != nullptr) {
    return board != nullptr && board->latest_number == built_for->latest_number ? Fit::yes
                                                                                : Fit::no;
  }
  if (!code.runs_on(gpu) || board->shares_from.empty()) {
    return Fit::no;
  }
  if (code.newest_toolkit.empty()) {
    return Fit::maybe;
  }
  return version_less(code.newest_toolkit, board->shares_from) ? Fit::no : Fit::yes;
}

Fit best_fit(const DeviceCodes& code, DeviceCode::Form form, Capability gpu) {
  Fit best = Fit::no;
  for (const DeviceCode& one : code) {
    best = one.form == form ? std::max(best, fit_on(one, gpu)) : best;
  }
  return best;
}

std::string rule_for_machine_code(const DeviceCodes& code, Capability gpu) {
  if (const TegraGpu* board = tegra_gpu(gpu)) {
    return "this is a Tegra GPU, as in a Jetson, which cannot run machine code for other GPUs" +
           (board->shares_from.empty()
                ? ""
                : format(" unless CUDA {} or newer built it", board->shares_from));
  }
  const bool is_for_tegra =
      std::ranges::any_of(code, [&](const DeviceCode& one) { return one.runs_on(gpu); });
  return is_for_tegra
             ? "machine code for a Tegra GPU, as in a Jetson, does not run on other GPUs"
             : "machine code runs only on GPUs of its own generation, and PTX only on later GPUs";
}

}  // namespace

bool may_run_on(const DeviceCodes& code, Capability gpu) {
  return std::ranges::any_of(code,
                             [&](const DeviceCode& one) { return fit_on(one, gpu) != Fit::no; });
}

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
  const Fit machine_code = best_fit(code, DeviceCode::Form::sass, gpu.capability);
  if (code.empty() || machine_code == Fit::yes) {
    return std::nullopt;
  }
  const std::string name = gpu.capability.name();
  const std::string described = gpu.model.empty() ? name : format("{} ({})", name, gpu.model);
  Finding finding{Cause::gpu_arch_not_built, name, Severity::error,
                  format("{} has no code for {}", file, described)};
  finding.observe("it has " + describe_device_code(code));
  if (best_fit(code, DeviceCode::Form::ptx, gpu.capability) == Fit::yes) {
    finding.severity = Severity::note;
    finding.summary = format("{} has only PTX for {}", file, described);
    finding.observe(
        "the driver compiles the PTX at first use, if the driver is at least as new as the "
        "toolkit");
  } else {
    finding.observe(rule_for_machine_code(code, gpu.capability));
    if (machine_code == Fit::maybe) {
      finding.severity = Severity::warning;
      finding.summary = format("{} may have no code for {}", file, described);
      finding.observe("the file does not show which release of CUDA built it");
    }
    if (gpu.may_be_hidden) {
      finding.severity = Severity::warning;
      finding.observe(
          "CUDA_VISIBLE_DEVICES may hide this GPU: nvidia-smi numbers the GPUs differently");
    }
    finding.avoid.emplace_back(
        "do not just set TORCH_CUDA_ARCH_LIST or CUDAARCHS: they only affect a new build");
  }
  finding.remedies.push_back(
      {format("install a build for {0}, or rebuild with -gencode arch=compute_{1},code={0}", name,
              gpu.capability.number)});
  return finding;
}

}  // namespace underpin
