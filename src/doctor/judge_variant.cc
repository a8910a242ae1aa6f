// A framework's build, against the GPUs and the driver of this machine.

#include "base/version_range.h"
#include "doctor/doctor.h"
#include "doctor/python_environment.h"
#include "elf/gfx_code.h"
#include "environments/installers.h"
#include "environments/package_remedies.h"
#include "why/gfx_fit.h"
#include "why/gpu_fit.h"

namespace underpin {
namespace {

class VariantJudge {
 public:
  VariantJudge(const FrameworkBuild& build, const Inventory& inventory, const GpuStack& gpu)
      : build_(build), inventory_(inventory), gpu_(gpu) {}

  Findings findings() const {
    const bool has_nvidia = gpu_.works() || !gpu_.driver.module_version.empty();
    if (!build_.cuda.empty() && has_nvidia) {
      const std::optional<Finding> finding = judge_driver();
      return finding ? Findings{*finding} : judge_kernels();
    }
    if (!build_.rocm.empty() && (gpu_.amd.has_card || !has_nvidia)) {
      return judge_for_amd();
    }
    if (has_nvidia && !build_.variant().empty()) {
      Finding finding{Cause::cpu_only_build, build_.signs->module, Severity::warning,
                      format("{} cannot use this machine's NVIDIA GPU", build_.title())};
      finding.remedies = {build_for_nvidia()};
      return {finding};
    }
    if (gpu_.amd.has_discrete_gpu() && !gpu_.driver.has_card && !build_.variant().empty()) {
      Finding finding{Cause::cpu_only_build, build_.signs->module, Severity::warning,
                      format("{} cannot use this machine's AMD GPU", build_.title())};
      finding.remedies = {build_for_amd()};
      return {finding};
    }
    return {};
  }

 private:
  Findings judge_for_amd() const {
    std::optional<Finding> finding =
        gpu_.amd.gpus.empty()
            ? std::nullopt
            : judge_gfx_targets(build_.title(), read_gfx_targets(ElfFile(build_.kernels)),
                                gpu_.amd.gpus);
    return finding ? Findings{*finding} : Findings();
  }

  Remedy build_for_amd() const {
    const std::string summary = format("install a build of {} for ROCm", build_.signs->module);
    if (build_.signs->index.empty()) {
      return {summary};
    }
    return {summary + "; upstream has an index for each release of ROCm",
            from_own_index(InstallerCommands(inventory_, false), build_.signs->rocm_variant)};
  }

  std::string from_own_index(const InstallerCommands& commands, const std::string& variant) const {
    Strings names;
    std::ranges::transform(family(), std::back_inserter(names), &Requirement::name);
    return commands.install(names, {"--force-reinstall", "--index-url",
                                    replace_all(build_.signs->index, "{}", variant)});
  }

  std::string newest_cuda() const { return gpu_.answer ? gpu_.answer->newest_cuda : ""; }

  /// A wheel has machine code, so it needs only a driver of its major release.
  std::optional<Finding> judge_driver() const {
    const std::string cuda = contains(build_.cuda, '.') ? build_.cuda : build_.cuda + ".0";
    std::optional<Finding> finding = judge_driver_age(gpu_, major_of(cuda) + ".0");
    if (!finding || finding->severity != Severity::error) {
      return std::nullopt;
    }
    finding->subject = cuda;
    finding->summary =
        format("{} needs a newer driver than this one{}", build_.title(),
               newest_cuda().empty() ? "" : ", which supports up to CUDA " + newest_cuda());
    std::erase_if(finding->remedies, [](const Remedy& remedy) { return !remedy.needs_root; });
    finding->remedies.insert(finding->remedies.begin(), build_for_nvidia());
    return finding;
  }

  Findings judge_kernels() const {
    const std::vector<GpuDevice> devices = gpu_.devices();
    const DeviceCodes code =
        devices.empty() ? DeviceCodes() : read_device_code(ElfFile(build_.kernels));
    for (const GpuDevice& device : devices) {
      std::optional<Finding> finding =
          judge_device_code(build_.title(), code, {device.capability(), device.model});
      if (finding && finding->severity == Severity::error) {
        finding->remedies = {build_for_nvidia()};
        // A small card for the screen often sits beside those that do the work.
        if (std::ranges::any_of(devices, [&](const GpuDevice& other) {
              return may_run_on(code, other.capability());
            })) {
          finding->severity = Severity::warning;
        }
        return {*finding};
      }
    }
    return {};
  }

  /// The newest that the driver runs and that has code for every GPU.
  std::optional<TorchVariant> fitting_variant() const {
    for (const TorchVariant& variant : torch_variants()) {
      const std::optional<Finding> age = judge_driver_age(gpu_, major_of(variant.cuda) + ".0");
      if ((!age || age->severity != Severity::error) &&
          std::ranges::all_of(gpu_.devices(), [&](const GpuDevice& device) {
            return variant.oldest <= device.capability() && device.capability() <= variant.newest;
          })) {
        return variant;
      }
    }
    return std::nullopt;
  }

  /// With the packages that must come from the same index.
  std::vector<Requirement> family() const {
    std::vector<Requirement> all = {{build_.package->name}};
    for (const PackageRecord& package : inventory_.packages()) {
      if (package.is_called("torchvision") || package.is_called("torchaudio")) {
        all.push_back({package.name});
      }
    }
    return all;
  }

  Remedy build_for_nvidia() const {
    const std::optional<TorchVariant> variant = fitting_variant();
    if (build_.signs->index.empty() || !variant) {
      return {
          format("install a build of {} for this GPU{}", build_.signs->module,
                 newest_cuda().empty() ? "" : format(", and for CUDA {} or older", newest_cuda()))};
    }
    const InstallerCommands commands(inventory_, *build_.package);
    const std::string summary = "install the build for CUDA " + variant->cuda;
    if (build_.package->installer == PackageRecord::Installer::conda) {
      return {summary,
              commands.install({"pytorch=*=cuda*", "cuda-version=" + major_of(variant->cuda)})};
    }
    Remedy remedy{summary, from_own_index(commands, variant->name)};
    if (major_of(variant->cuda) == "12" && version_less("13", build_.cuda)) {
      std::vector<Requirement> wanted = family();
      wanted.front().specifiers = build_.signs->cuda_12;
      remedy.action = installing(inventory_, wanted).action;
    }
    return remedy;
  }

  const FrameworkBuild& build_;
  const Inventory& inventory_;
  const GpuStack& gpu_;
};

}  // namespace

Findings judge_variant(const FrameworkBuild& build, const Inventory& inventory,
                       const GpuStack& gpu) {
  return VariantJudge(build, inventory, gpu).findings();
}

}  // namespace underpin
