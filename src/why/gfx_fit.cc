#include "why/gfx_fit.h"

#include "knowledge/amd_families.h"

namespace underpin {
namespace {

/// A generic target that is newer than our table may cover any GPU of its generation.
bool gfx_code_may_run_on(const std::string& target, const std::string& gpu) {
  if (!target.ends_with("-generic")) {
    return target == gpu || target == "amdgcnspirv";
  }
  const auto family = std::ranges::find(amd_families(), target, &AmdFamily::generic);
  return family == amd_families().end() ? gpu.starts_with(target.substr(0, target.find('-')))
                                        : matches_any(family->members, gpu);
}

void offer_near_code(Finding& finding, const Strings& targets, const Strings& gpus) {
  for (const AmdFamily& family : amd_families()) {
    const auto is_near = [&](const std::string& gpu) { return matches_any(family.near, gpu); };
    if (contains(targets, family.base) && std::ranges::any_of(gpus, is_near)) {
      finding.severity = Severity::warning;
      finding.observe(
          format("some builds of the HIP runtime, such as Debian's, use the code for "
                 "{} instead; AMD's does not",
                 family.base));
      finding.remedies.push_back(
          {format("make ROCm treat the GPU as a {}, which AMD does not support", family.base),
           "export HSA_OVERRIDE_GFX_VERSION=" + family.version});
      return;
    }
  }
}

}  // namespace

std::optional<Finding> judge_gfx_targets(const std::string& file, const Strings& targets,
                                         const std::vector<AmdGpu>& gpus) {
  const auto has_code_for = [&](const std::string& gpu) {
    return gpu.empty() || std::ranges::any_of(targets, [&](const std::string& target) {
             return gfx_code_may_run_on(target, gpu);
           });
  };
  if (targets.empty() || gpus.empty() || std::ranges::any_of(gpus, has_code_for, &AmdGpu::target)) {
    return std::nullopt;
  }
  const Strings wanted = AmdGpus{.gpus = gpus}.targets();
  Finding finding{Cause::gpu_arch_not_built, wanted.front(), Severity::error,
                  format("{} has no code for {}", file, join(wanted, " or "))};
  finding.observe("it has " + join(targets, ", "));
  const auto renamed =
      std::ranges::find_if(gpus, [](const AmdGpu& gpu) { return gpu.target() != gpu.gfx; });
  if (renamed != gpus.end() && !renamed->gfx.empty()) {
    finding.observe(
        format("the GPU is a {}, but HSA_OVERRIDE_GFX_VERSION makes ROCm treat it as a {}",
               renamed->gfx, renamed->target()));
    if (has_code_for(renamed->gfx)) {
      finding.remedies.push_back({"unset that variable", "unset HSA_OVERRIDE_GFX_VERSION"});
      return finding;
    }
  }
  Strings real;
  for (const AmdGpu& gpu : gpus) {
    append_once(real, gpu.gfx.empty() ? gpu.target() : gpu.gfx);
  }
  offer_near_code(finding, targets, wanted);
  finding.remedies.push_back({format("install a build for {}, or rebuild with --offload-arch={}",
                                     join(real, " or "), join(real, ","))});
  return finding;
}

}  // namespace underpin
