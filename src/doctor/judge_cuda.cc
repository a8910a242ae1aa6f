#include "base/escape.h"
#include "doctor/doctor.h"
#include "doctor/remedies.h"
#include "knowledge/compatibility.h"

namespace underpin {
namespace {

void judge_cuda_library(Findings& findings, const std::string& name, const CudaLibrary& found) {
  if (found.header.empty()) {
    return;  // programs need only the library
  }
  if (found.library.empty()) {
    findings.push_back(
        {.cause = Cause::missing_link_library,
         .subject = lower_case(name),
         .severity = Severity::warning,
         .summary = format("{} has a header, {}, but no library", name, found.header),
         .remedies = {{"install the library of " + found.header_version}}});
    return;
  }
  const std::size_t parts = std::min<std::size_t>(2, split(found.library_version, ".").size());
  if (!found.library_version.empty() &&
      leading_parts(found.header_version, parts) != leading_parts(found.library_version, parts)) {
    // A newer library of the same major runs what an older header built.
    const bool is_compatible =
        leading_parts(found.header_version, 1) == leading_parts(found.library_version, 1) &&
        version_less(found.header_version, found.library_version);
    Finding finding{Cause::dependency_version_mismatch, name,
                    is_compatible ? Severity::warning : Severity::error,
                    format("the header of {} is {} but its library is {}", name,
                           found.header_version, found.library_version)};
    finding.observe(format("a build includes {}", found.header));
    finding.observe(format("a program loads {}", found.library));
    finding.remedies.push_back(
        {"use both from the same installation, and remove the other's files"});
    findings.push_back(finding);
  } else if (!found.is_on_search_path) {
    findings.push_back(
        {.cause = Cause::missing_library,
         .subject = found.library.filename(),
         .severity = Severity::note,
         .summary = format("the loader does not search the folder of {}", found.library),
         .remedies = {
             {"add that folder to the run path of what you build, or put it on LD_LIBRARY_PATH"}}});
  }
}

std::optional<Finding> judge_architecture(const GpuDevice& gpu, const Toolkit& toolkit) {
  const ToolkitRelease* release = toolkit_release(toolkit.version);
  const Capability capability = gpu.capability();
  if (release == nullptr || capability.number == 0 ||
      contains(release->architectures, capability)) {
    return std::nullopt;
  }
  const bool has_fallback = release->can_target(capability);
  Finding finding{Cause::gpu_arch_unsupported, format("compute_{}", capability.number),
                  has_fallback ? Severity::warning : Severity::error,
                  format("CUDA {} cannot compile for the {}, which is {}", toolkit.version,
                         gpu.model, capability.name())};
  if (has_fallback) {
    finding.observe("the GPU can still run PTX that is built for an older architecture");
  }
  if (const std::string fitting = toolkits_for(capability); !fitting.empty()) {
    finding.remedies.push_back({"use " + fitting});
  }
  return finding;
}

Findings judge_toolkit_on_gpus(const Toolkit& toolkit, const GpuStack& stack) {
  Findings findings;
  if (const auto finding = judge_driver_age(stack, toolkit.version)) {
    findings.push_back(*finding);
  }
  for (const GpuDevice& gpu : stack.devices()) {
    const auto finding = judge_architecture(gpu, toolkit);
    if (finding && std::ranges::count(findings, finding->subject, &Finding::subject) == 0) {
      findings.push_back(*finding);
    }
  }
  return findings;
}

}  // namespace

std::optional<Finding> judge_driver_age(const GpuStack& gpu, const std::string& toolkit_version) {
  const std::string supported = gpu.answer ? gpu.answer->newest_cuda : "";
  const std::string& driver = gpu.driver.module_version;
  const ToolkitRelease* release = toolkit_release(toolkit_version);
  const std::string toolkit = leading_parts(toolkit_version, 2);
  bool is_old = false;
  bool is_too_old = false;
  if (gpu.works() && !supported.empty()) {
    // From CUDA 11 on, a driver runs the programs of later toolkits of its major.
    is_old = version_less(supported, toolkit);
    is_too_old = is_old && (version_less(toolkit, "11") ||
                            leading_parts(supported, 1) != leading_parts(toolkit, 1));
  } else if (release != nullptr && !driver.empty()) {
    is_old = version_less(driver, release->driver.value);
    is_too_old =
        release->least_driver.is_confirmed && version_less(driver, release->least_driver.value);
  }
  if (!is_old) {
    return std::nullopt;
  }
  Finding finding{Cause::driver_too_old, toolkit, is_too_old ? Severity::error : Severity::warning,
                  format("the driver is too old {} CUDA {}",
                         is_too_old ? "for" : "to compile the PTX of", toolkit)};
  if (!driver.empty()) {
    finding.observe("the kernel module is " + driver);
  }
  if (!supported.empty()) {
    finding.remedies.push_back(
        {format("use a toolkit up to CUDA {}, which it supports", supported)});
  }
  if (release != nullptr) {
    finding.remedies.push_back(
        {format("install driver {} or newer", release->driver.text()), "", true});
  }
  return finding;
}

Findings judge_cuda(const Machine& machine) {
  const CudaStack& cuda = machine.cuda;
  Findings findings;
  judge_cuda_library(findings, "cuDNN", cuda.cudnn);
  judge_cuda_library(findings, "NCCL", cuda.nccl);
  if (cuda.toolkits.empty()) {
    return findings;
  }
  const Toolkit& toolkit = cuda.toolkits.front();
  if (!toolkit.is_on_path) {
    findings.push_back(
        {.cause = Cause::missing_tool,
         .subject = "nvcc",
         .severity = Severity::note,
         .summary = format("CUDA {} is installed, but its nvcc is not on PATH", toolkit.version),
         .remedies = {
             put_last_on("add its folder to PATH", "PATH", {toolkit.nvcc.parent_path()})}});
  } else if (!cuda.home_version.empty() && cuda.home_version != toolkit.version) {
    findings.push_back({.cause = Cause::cuda_version_mismatch,
                        .subject = cuda.home_version,
                        .severity = Severity::warning,
                        .summary = format("CUDA_HOME points to CUDA {} but {} is {}",
                                          cuda.home_version, toolkit.nvcc, toolkit.version),
                        .remedies = {{"if you want that nvcc, set CUDA_HOME to its toolkit",
                                      "export CUDA_HOME=" + shell_quote(toolkit.prefix.native())},
                                     {"otherwise put the toolkit of CUDA_HOME first on PATH",
                                      "export PATH=\"$CUDA_HOME/bin:$PATH\""}}});
  }
  for (Finding& finding : judge_toolkit_on_gpus(toolkit, machine.gpu)) {
    finding.severity = cuda.has_chosen_toolkit() ? finding.severity : Severity::warning;
    findings.push_back(finding);
  }
  return findings;
}

}  // namespace underpin
