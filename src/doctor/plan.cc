#include "doctor/plan.h"

#include "base/error.h"
#include "base/pattern.h"
#include "doctor/doctor.h"

namespace underpin {
namespace {

Capability capability_of(const GpuKind& gpu) {
  return Capability::parse(gpu.capability.value).value();
}

Severity severity_for(bool is_confirmed) {
  return is_confirmed ? Severity::error : Severity::warning;
}

const ToolkitRelease& named_toolkit(const std::string& name) {
  static const Pattern number(R"((?i)^\s*(?:cuda[ _-]?|cu|v)?(\d+(?:\.\d+)*)(?:\.x)?\s*$)");
  Strings found = number.find_all(name);
  if (!found.empty() && found.front().size() == 3 && !contains(found.front(), '.')) {
    found.front().insert(2, ".");  // cu118, as wheels are named
  }
  const auto& all = toolkit_releases();
  // A bare major means its last release.
  for (auto release = all.rbegin(); release != all.rend() && !found.empty(); ++release) {
    if ((release->version + ".").starts_with(leading_parts(found.front(), 2) + ".")) {
      return *release;
    }
  }
  throw Error(format("`{}` is not a release of CUDA that underpin knows; it knows {} to {}", name,
                     all.front().version, all.back().version));
}

Findings judge_planned_gpu(const GpuKind& gpu, const ToolkitRelease& toolkit) {
  const Capability capability = capability_of(gpu);
  if (contains(toolkit.architectures, capability)) {
    return {};
  }
  const bool has_fallback = toolkit.can_target(capability);
  Finding finding{Cause::gpu_arch_unsupported, format("compute_{}", capability.number),
                  severity_for(gpu.capability.is_confirmed),
                  format("CUDA {} cannot compile for {}", toolkit.version, capability.name())};
  if (has_fallback) {
    finding.evidence = {{"the GPU can still run PTX that is built for an older architecture"}};
  }
  finding.remedies.push_back({"use " + toolkits_for(capability)});
  return {finding};
}

/// The driver that comes with a toolkit may have dropped a GPU which the toolkit compiles for.
Findings judge_planned_driver(const GpuKind& gpu, const ToolkitRelease& toolkit) {
  if (gpu.is_tegra) {
    return {{Cause::undetermined, "jetson", Severity::warning,
             "this GPU takes its driver and toolkit from the board's own software, such as "
             "JetPack, so the releases above may not exist for it"}};
  }
  const std::string& last = gpu.last_driver.value;
  if (last.empty() || VersionRange::up_to(last).has(toolkit.driver.value)) {
    return {};
  }
  return {{.cause = Cause::driver_too_old,
           .subject = toolkit.version,
           .severity = Severity::warning,
           .summary = format("driver {}, which comes with CUDA {}, no longer supports this GPU",
                             toolkit.driver.value, toolkit.version),
           .remedies = {{format("install the toolkit without its driver, and a driver of branch "
                                "{}; build machine code, not only PTX",
                                last)}}}};
}

/// No driver knows a GPU before the one that came with the first toolkit for it.
void raise_drivers_for(const GpuKind& gpu, ToolkitRelease& toolkit) {
  const auto& all = toolkit_releases();
  const auto first = std::ranges::find_if(all, [&](const ToolkitRelease& release) {
    return contains(release.architectures, capability_of(gpu));
  });
  for (Claim* driver : {&toolkit.driver, &toolkit.least_driver}) {
    if (first != all.end() && version_less(driver->value, first->driver.value)) {
      *driver = first->driver;
    }
  }
}

Findings judge_planned_system(const DistributionRelease& system, const ToolkitRelease& toolkit) {
  Findings findings;
  const bool accepts_gcc = VersionRange::up_to(toolkit.gcc.value).has(system.gcc.value);
  if (!accepts_gcc) {
    findings.push_back(
        {.cause = Cause::host_compiler_unsupported,
         .subject = "gcc",
         .severity = severity_for(toolkit.gcc.is_confirmed && system.gcc.is_confirmed),
         .summary = format("CUDA {} needs GCC {} or older, but {} comes with GCC {}",
                           toolkit.version, toolkit.gcc.value, system.title(), system.gcc.text()),
         .remedies = {{format("install GCC {} beside the default, and give it to nvcc with -ccbin",
                              toolkit.gcc.value)}},
         .avoid = {"do not change where /usr/bin/gcc points: the driver's kernel module is built "
                   "with it"}});
  }
  for (const ToolkitClash& clash : toolkit_clashes()) {
    if (clash.cuda.has(toolkit.version) && clash.glibc.has(system.glibc.value) &&
        clash.gcc.has(system.gcc.value)) {
      findings.push_back({.cause = clash.cause,
                          .subject = clash.subject,
                          .severity = severity_for(clash.breaks),
                          .summary = format("on {}, {}", system.title(), clash.problem),
                          .remedies = {{clash.remedy}}});
    }
  }
  return findings;
}

Findings judge_plan(const MachinePlan& plan, const ToolkitRelease& toolkit) {
  Findings findings = plan.gpu ? judge_planned_gpu(*plan.gpu, toolkit) : Findings();
  if (plan.gpu && findings.empty()) {
    findings = judge_planned_driver(*plan.gpu, toolkit);
  }
  if (plan.distribution) {
    add_findings(findings, judge_planned_system(*plan.distribution, toolkit));
  }
  return findings;
}

/// The newest one with the fewest objections. Above all, it must compile for the GPU.
const ToolkitRelease& best_toolkit(const MachinePlan& plan) {
  const auto objections = [&](const ToolkitRelease& toolkit) {
    return std::tuple(plan.gpu && !judge_planned_gpu(*plan.gpu, toolkit).empty(),
                      judge_plan(plan, toolkit).size(), !toolkit.driver.is_confirmed);
  };
  const auto& all = toolkit_releases();
  return *std::ranges::min_element(all.rbegin(), all.rend(), {}, objections);
}

}  // namespace

MachinePlan plan_machine(const MachineWish& wish) {
  MachinePlan plan;
  if (!wish.gpu.empty() && !(plan.gpu = gpu_kind(wish.gpu))) {
    throw Error(
        format("`{}` is not a GPU that underpin knows; give its full name, or its compute "
               "capability as sm_86 or 8.6",
               wish.gpu));
  }
  if (!wish.distribution.empty() &&
      !(plan.distribution = distribution_release(wish.distribution))) {
    Strings titles;
    std::ranges::transform(distribution_releases(), std::back_inserter(titles),
                           &DistributionRelease::title);
    throw Error(format("`{}` is not a distribution that underpin knows; it knows {}",
                       wish.distribution, join(titles, ", ")));
  }
  plan.toolkit = wish.cuda.empty() ? best_toolkit(plan) : named_toolkit(wish.cuda);
  plan.findings = judge_plan(plan, plan.toolkit);
  sort_by_severity(plan.findings);
  if (plan.gpu) {
    raise_drivers_for(*plan.gpu, plan.toolkit);
  }
  if (plan.gpu && contains(plan.toolkit.architectures, capability_of(*plan.gpu))) {
    const unsigned number = capability_of(*plan.gpu).number;
    // sm_21 has no virtual architecture of its own.
    plan.nvcc_flag =
        format("-gencode arch=compute_{},code=sm_{}", number == 21 ? 20 : number, number);
  }
  return plan;
}

}  // namespace underpin
