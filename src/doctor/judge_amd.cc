#include "base/escape.h"
#include "doctor/doctor.h"

namespace underpin {
namespace {

Remedy pass_devices_to_container() {
  return {"in a container, start it with --device /dev/kfd --device /dev/dri"};
}

Finding absent_kfd_finding(const AmdGpus& amd) {
  if (amd.has_driver) {
    return {
        .cause = Cause::gpu_not_visible,
        .subject = "/dev/kfd",
        .summary = "/dev/kfd is missing, so ROCm cannot reach the AMD GPU",
        .evidence = {{"the kernel has the amdgpu driver, so this /dev is not the machine's own"}},
        .remedies = {pass_devices_to_container()}};
  }
  return {.cause = Cause::driver_missing,
          .subject = "amdgpu",
          .summary = "there is an AMD GPU, but the kernel does not have the driver that ROCm needs",
          .evidence = {{"neither /dev/kfd nor /sys/class/kfd exists"}},
          .remedies = {
              {"load the amdgpu module; if it is missing or does not load, install amdgpu-dkms",
               "sudo modprobe amdgpu", true}}};
}

Remedy way_to_open(const DeviceNode& node) {
  constexpr unsigned group_may_use = 0060;
  constexpr unsigned all_may_use = 0006;
  const bool is_for_group = (node.mode & group_may_use) == group_may_use;
  if ((node.mode & all_may_use) == all_may_use || (is_for_group && node.holds_group)) {
    return {
        "its permissions allow access, so a cgroup must be blocking it: ask the scheduler or the "
        "container for the GPU"};
  }
  if (!is_for_group || node.group_id == 0U) {
    return {"add a udev rule that gives it the group render and the mode 0660", "", true};
  }
  if (!node.group_id) {
    return {
        "join its group outside this container, and keep the group inside it, as podman does with "
        "--group-add keep-groups"};
  }
  if (node.group.empty()) {
    return {
        format("join the group {0}; in a container, start it with --group-add {0}", *node.group_id),
        "", true};
  }
  if (node.is_listed_in_group) {
    return {format("log in again: you joined the group {} after this session began", node.group)};
  }
  return {format("join the group {}, and log in again", node.group),
          format("sudo usermod -aG {} \"$USER\"", shell_quote(node.group)), true};
}

Finding closed_nodes_finding(const std::vector<DeviceNode>& nodes) {
  Finding finding{
      Cause::permission_denied, nodes.front().path, Severity::error,
      format("you have no permission to open {}, which ROCm needs", nodes.front().path)};
  for (const DeviceNode& node : nodes) {
    finding.observe(format("{} has the mode {:04o}{}", node.path, node.mode,
                           node.group.empty() ? "" : " and the group " + node.group));
    const Remedy remedy = way_to_open(node);
    if (std::ranges::count(finding.remedies, remedy.summary, &Remedy::summary) == 0) {
      finding.remedies.push_back(remedy);
    }
  }
  return finding;
}

/// One GPU that can be opened is enough: a container or a job is often given only some.
std::optional<Finding> amd_device_fault(const AmdGpus& amd) {
  if (!amd.kfd) {
    return absent_kfd_finding(amd);
  }
  std::vector<DeviceNode> render_nodes;
  for (const AmdGpu& gpu : amd.gpus) {
    if (gpu.render_node) {
      render_nodes.push_back(*gpu.render_node);
    }
  }
  std::vector<DeviceNode> closed;
  if (!amd.kfd->may_open) {
    closed.push_back(*amd.kfd);
  }
  if (!render_nodes.empty() && std::ranges::none_of(render_nodes, &DeviceNode::may_open)) {
    closed.push_back(render_nodes.front());
  }
  if (!closed.empty()) {
    return closed_nodes_finding(closed);
  }
  if (render_nodes.empty() && !amd.gpus.empty()) {
    return Finding{
        .cause = Cause::gpu_not_visible,
        .subject = "/dev/dri",
        .summary = "/dev/dri has no device file for an AMD GPU, so ROCm cannot see any GPU",
        .remedies = {pass_devices_to_container()}};
  }
  return std::nullopt;
}

/// The last two characters of a name are the minor version and the stepping.
std::string gfx_generation(const std::string& gfx) { return gfx.substr(0, gfx.size() - 2); }

std::optional<Finding> gfx_override_fault(const AmdGpus& amd) {
  const auto is_misnamed = [](const AmdGpu& gpu) {
    return !gpu.gfx.empty() && gfx_generation(gpu.gfx) != gfx_generation(gpu.target());
  };
  Finding finding{Cause::ineffective_setting, "HSA_OVERRIDE_GFX_VERSION", Severity::warning};
  if (!amd.invalid_override.empty()) {
    finding.summary =
        amd.invalid_override + " is not a valid version, and can stop ROCm from starting";
    finding.observe("it takes three numbers: 10.3.0 for gfx1030, 9.0.10 for gfx90a");
  } else if (!amd.gpus.empty() && std::ranges::all_of(amd.gpus, is_misnamed)) {
    finding.summary = format("HSA_OVERRIDE_GFX_VERSION makes ROCm treat a {} as a {}",
                             amd.gpus.front().gfx, amd.gpus.front().target());
    finding.observe("these GPU generations have different instructions");
  } else {
    return std::nullopt;
  }
  finding.remedies.push_back({"correct it, or unset it", "unset HSA_OVERRIDE_GFX_VERSION"});
  return finding;
}

}  // namespace

Findings judge_amd(const AmdGpus& amd, bool is_needed) {
  Findings findings;
  if (!amd.has_card && amd.gpus.empty()) {
    return findings;
  }
  // Most AMD GPUs only drive a screen. Wheels bring their own ROCm, so its absence proves nothing.
  const bool has_rocm = !amd.rocm.empty();
  const bool is_discrete = amd.has_discrete_gpu();
  if (auto fault = has_rocm || is_discrete || is_needed ? amd_device_fault(amd) : std::nullopt) {
    fault->severity = is_needed || (has_rocm && is_discrete) ? Severity::error : Severity::warning;
    findings.push_back(*fault);
  }
  if (auto fault = gfx_override_fault(amd)) {
    findings.push_back(*fault);
  }
  return findings;
}

}  // namespace underpin
