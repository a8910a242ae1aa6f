#include "machine/amd_gpus.h"

#include "base/pattern.h"
#include "knowledge/amd_families.h"
#include "system/files.h"

namespace underpin {
namespace {

constexpr std::string_view gfx_override = "HSA_OVERRIDE_GFX_VERSION";

std::string gfx_name(std::uint64_t generation, std::uint64_t minor, std::uint64_t stepping) {
  return format("gfx{}{:x}{:x}", generation, minor, stepping);
}

/// "9.0.10" is gfx90a. Empty if it is no such version.
std::string gfx_of_override(const std::string& value) {
  static const Pattern version(R"(^\s*\d{1,3}\.\d{1,3}\.\d{1,3}$)");
  if (!version.found_in(value)) {
    return "";
  }
  const std::vector<std::string_view> parts = split(trim(value), ".");
  const auto part = [&](std::size_t index) { return parse_number(parts[index]).value_or(0); };
  constexpr std::uint64_t highest_generation = 63;
  return part(0) > highest_generation ? "" : gfx_name(part(0), part(1), part(2));
}

/// Each line of a node's properties is a name and a number. Zero if it has no such line.
std::uint64_t kfd_property(std::string_view properties, std::string_view name) {
  for (const std::string_view line : split(properties, "\n")) {
    if (const auto fields = words(line); fields.size() == 2 && fields[0] == name) {
      return parse_number(fields[1]).value_or(0);
    }
  }
  return 0;
}

/// Not its runtime library, which Debian's MPI brings to machines that have no use for it.
fs::path find_rocm_program(const Environment& environment, const fs::path& top) {
  for (const char* name : {"rocminfo", "hipcc"}) {
    if (const auto program = environment.find_program(name)) {
      return *program;
    }
    if (const Paths found = glob_under(top, format("opt/rocm*/bin/{}", name)); !found.empty()) {
      return found.front();
    }
  }
  return {};
}

}  // namespace

std::string AmdGpu::description() const {
  return format("AMD {}{}", gfx.empty() ? "GPU" : gfx, target() == gfx ? "" : " as " + target());
}

Strings AmdGpus::targets() const {
  Strings names;
  for (const AmdGpu& gpu : gpus) {
    if (!gpu.target().empty()) {
      append_once(names, gpu.target());
    }
  }
  return names;
}

bool AmdGpus::has_discrete_gpu() const {
  return has_accelerator || std::ranges::any_of(gpus, [](const AmdGpu& gpu) {
           return !gpu.gfx.empty() && !is_integrated_amd_gpu(gpu.gfx);
         });
}

std::vector<AmdGpu> find_amd_gpus(const Environment& environment, const fs::path& top) {
  std::vector<AmdGpu> gpus;
  for (const fs::path& node : glob_under(top, "sys/class/kfd/kfd/topology/nodes/*")) {
    // CPUs are nodes too, and the file cannot be read for a GPU that a cgroup withholds.
    const std::string properties = read_kernel_file(node / "properties");
    if (kfd_property(properties, "simd_count") == 0) {
      continue;
    }
    AmdGpu& gpu = gpus.emplace_back();
    if (const std::uint64_t version = kfd_property(properties, "gfx_target_version")) {
      gpu.gfx = gfx_name(version / 10000, version / 100 % 100, version % 100);
    }
    const auto own_override = environment.get(format("{}_{}", gfx_override, node.filename()));
    gpu.overridden_as = gfx_of_override(
        own_override.value_or(environment.get(std::string(gfx_override)).value_or("")));
    gpu.render_node = device_node(
        top / format("dev/dri/renderD{}", kfd_property(properties, "drm_render_minor")));
  }
  return gpus;
}

AmdGpus observe_amd_gpus(const Environment& environment, const fs::path& top) {
  AmdGpus amd{.has_driver = is_folder(top / "sys/class/kfd/kfd"),
              .kfd = device_node(top / "dev/kfd"),
              .gpus = find_amd_gpus(environment, top),
              .rocm = find_rocm_program(environment, top)};
  for (const fs::path& device : glob_under(top, "sys/bus/pci/devices/*")) {
    if (read_kernel_file(device / "vendor").starts_with("0x1002")) {
      const std::string kind = read_kernel_file(device / "class");
      amd.has_accelerator = amd.has_accelerator || kind.starts_with("0x12");
      amd.has_card = amd.has_card || amd.has_accelerator || kind.starts_with("0x03");
    }
  }
  const auto value = environment.get(std::string(gfx_override));
  if (value && gfx_of_override(*value).empty()) {
    amd.invalid_override = format("{}={}", gfx_override, *value);
  }
  return amd;
}

}  // namespace underpin
