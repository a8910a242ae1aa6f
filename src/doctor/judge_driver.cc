#include "base/escape.h"
#include "diagnose/checks/gpu_driver.h"
#include "doctor/doctor.h"
#include "doctor/remedies.h"
#include "knowledge/compatibility.h"

namespace underpin {
namespace {

Finding switched_off_finding(const fs::path& off_switch) {
  Finding finding{Cause::gpu_not_visible, "", Severity::error,
                  "the laptop's NVIDIA GPU is switched off"};
  finding.observe(format("{} says so", off_switch));
  finding.remedies.push_back(
      off_switch.filename() == "bbswitch"
          ? Remedy{"switch it on, or run the program under optirun",
                   "echo ON | sudo tee /proc/acpi/bbswitch", true}
          : Remedy{"switch it on, and reboot", "sudo prime-select nvidia", true});
  return finding;
}

Finding nouveau_finding(const DriverInstallation& installation, const Host& host) {
  Finding finding{Cause::driver_missing, "nouveau", Severity::error,
                  "the nouveau driver is using the card, and CUDA needs NVIDIA's own driver"};
  if (!installation.is_installed()) {
    finding.remedies.push_back(
        {"install the distribution's package of the driver, which disables nouveau, and reboot", "",
         true});
    return finding;
  }
  finding.observe("NVIDIA's driver is installed, but cannot load while nouveau is loaded");
  finding.remedies.push_back(
      {"disable nouveau, also in the initial RAM disk, and reboot",
       format("printf 'blacklist nouveau\\noptions nouveau modeset=0\\n' | sudo tee "
              "/etc/modprobe.d/blacklist-nouveau.conf && sudo {}",
              host.package_manager == "apt-get" ? "update-initramfs -u" : "dracut --force"),
       true});
  return finding;
}

Finding unbuilt_module_finding(const DriverInstallation& installation, const Host& host) {
  Finding finding{
      Cause::driver_missing, "", Severity::error,
      format("{} for the running kernel, {}",
             installation.dkms_module.empty() ? "the driver has no module"
                                              : "DKMS has not built " + installation.dkms_module,
             host.kernel)};
  if (!installation.dkms_log.empty()) {
    finding.remedies.push_back({"see why its last build failed",
                                shell_join({"underpin", "explain", installation.dkms_log})});
  }
  if (!installation.has_kernel_headers) {
    finding.observe("the headers of that kernel are not installed");
    const std::string package =
        host.package_manager == "apt-get" ? "linux-headers-" : "kernel-devel-";
    finding.remedies.push_back({"install the kernel headers",
                                install_command({shell_quote(package + host.kernel)}, host), true});
  }
  finding.remedies.push_back(
      installation.dkms_module.empty()
          ? Remedy{"install the driver again, or boot the kernel that it was built for", "", true}
          : Remedy{"build the module", "sudo dkms autoinstall", true});
  return finding;
}

Finding secure_boot_finding(const DriverInstallation& installation) {
  const bool is_unsigned = installation.is_signed == false;
  Finding finding{Cause::driver_missing, "", Severity::error,
                  is_unsigned
                      ? "Secure Boot rejects the nvidia module, which is not signed"
                      : "the nvidia module is not loaded, and Secure Boot may be rejecting it"};
  finding.observe(format("the module is {}", installation.module_file));
  if (!is_unsigned) {
    finding.remedies.push_back({"load it; an error that its key was rejected confirms this",
                                "sudo modprobe nvidia", true});
  }
  finding.remedies.push_back(
      {"sign it with a key that you enrol with mokutil --import, install the distribution's signed "
       "module, or switch Secure Boot off in the firmware",
       "", true});
  return finding;
}

/// Nothing if no more can be said than that it is not loaded.
std::optional<Finding> why_no_module(const GpuStack& gpu, const Host& host) {
  const DriverInstallation& installation = gpu.installation;
  if (!installation.off_switch.empty()) {
    return switched_off_finding(installation.off_switch);
  }
  if (!gpu.driver.has_card) {
    return std::nullopt;
  }
  if (installation.is_installed() && installation.module_file.empty()) {
    Finding finding = unbuilt_module_finding(installation, host);
    if (gpu.driver.has_nouveau) {
      finding.observe("the nouveau driver is using the card instead");
    }
    return finding;
  }
  if (installation.has_secure_boot && installation.is_signed == false) {
    return secure_boot_finding(installation);
  }
  if (gpu.driver.has_nouveau) {
    return nouveau_finding(installation, host);
  }
  if (installation.blacklist) {
    return Finding{
        .cause = Cause::driver_missing,
        .summary = place_text(*installation.blacklist) + " blocks the nvidia module",
        .remedies = {
            {"remove that line, or switch the GPU on with the tool that wrote it, and reboot", "",
             true}}};
  }
  if (installation.has_secure_boot && installation.is_installed()) {
    return secure_boot_finding(installation);
  }
  return std::nullopt;
}

Finding stub_finding(const DriverState& driver, const Settings& settings) {
  Finding finding{Cause::driver_missing, "libcuda.so.1", Severity::error,
                  "libcuda.so.1 is the toolkit's stub, which is only for linking"};
  const fs::path folder = driver.searched_folder;
  finding.observe(format("the loader finds it in {}", folder));
  const bool is_on_path =
      std::ranges::any_of(settings.variables.path_list("LD_LIBRARY_PATH"),
                          [&](const fs::path& entry) { return entry / "" == folder / ""; });
  finding.remedies.push_back(is_on_path
                                 ? take_off("remove that folder from the library path",
                                            "LD_LIBRARY_PATH", folder, settings.variables)
                                 : Remedy{"remove that link or copy, and run ldconfig", "", true});
  return finding;
}

/// The first thing in the driver's files that keeps CUDA from starting.
std::optional<Finding> fault_in_files(const GpuStack& gpu, const Host& host,
                                      const Settings& settings) {
  const DriverState& driver = gpu.driver;
  if (driver.is_stub) {
    return stub_finding(driver, settings);
  }
  if (auto finding = driver.module_version.empty() ? why_no_module(gpu, host) : std::nullopt) {
    return finding;
  }
  for (const DriverTest& test : test_driver(driver, settings.variables)) {
    if (!test.holds) {
      continue;
    }
    Finding finding{.cause = test.cause,
                    .summary = "CUDA cannot start: " + test.candidate,
                    .remedies = {test.remedy}};
    if (test.cause == Cause::driver_library_mismatch) {
      finding.observe(format("the module is {} and the library is {}", driver.module_version,
                             driver.library_version));
      finding.avoid = {"do not run the .run installer over the distribution's packages"};
    }
    return finding;
  }
  return std::nullopt;
}

std::optional<Finding> driver_fault(const GpuStack& gpu, const Host& host,
                                    const Settings& settings) {
  using Outcome = CudaAnswer::Outcome;
  std::optional<Finding> in_files = fault_in_files(gpu, host, settings);
  if (!gpu.answer) {
    return in_files;
  }
  const CudaAnswer& answer = *gpu.answer;
  const auto error = driver_error(answer.error);
  const bool is_telling = answer.outcome == Outcome::hung || (error && !error->is_vague);
  if (in_files && !is_telling) {
    return in_files;
  }
  return explain_cuda_answer(
      answer.outcome == Outcome::done
          ? CudaAnswer{.outcome = Outcome::refused, .last_call = "cuDeviceGetCount", .error = 100}
          : answer);
}

Finding mixed_installation_finding(const DriverInstallation& installation) {
  Finding finding{Cause::driver_library_mismatch, "", Severity::warning,
                  "the driver is installed both from packages and from NVIDIA's .run file"};
  finding.observe("the packages are " + join_first(installation.packages, 4));
  finding.observe(
      "each overwrites the other's files, so after any update the module and the libraries may not "
      "match");
  finding.remedies.push_back({"remove the .run file's copy, install the packages again, and reboot",
                              "sudo nvidia-uninstall", true});
  return finding;
}

void add_recovery_steps(Finding& finding, const GpuStack& gpu, const Host& host) {
  const auto step = [&](std::string text, std::string command, bool needs_root) {
    finding.remedies.push_back({std::move(text), std::move(command), needs_root});
  };
  step(
      "after a login loop or a black screen: press Ctrl+Alt+F3 and log in there; if no console "
      "appears, boot with nomodeset and 3 added to the linux line in GRUB",
      "", false);
  step("in that console, stop the desktop", "sudo systemctl stop display-manager", true);
  if (gpu.installation.is_from_run_file) {
    step("remove the driver of the .run file, which replaces the desktop's OpenGL",
         "sudo nvidia-uninstall", true);
  }
  if (gpu.desktop.xorg_demands_nvidia) {
    step("rename the X configuration, which requires the nvidia driver",
         "sudo mv /etc/X11/xorg.conf /etc/X11/xorg.conf.old", true);
  }
  if (gpu.desktop.has_foreign_authority) {
    step("make yourself the owner of ~/.Xauthority again", "sudo chown \"$USER\" ~/.Xauthority",
         true);
  }
  step("install the distribution's driver, or repair it as above, and reboot",
       host.distribution == "ubuntu" ? "sudo ubuntu-drivers autoinstall && sudo reboot" : "", true);
}

/// Where the screen is wired to the other GPU, the desktop fails though CUDA may work.
std::optional<Finding> judge_desktop(const GpuStack& gpu) {
  const Desktop& desktop = gpu.desktop;
  if (desktop.has_foreign_authority) {
    return Finding{Cause::permission_denied, "~/.Xauthority", Severity::warning,
                   "you cannot write to ~/.Xauthority, which causes a login loop"};
  }
  if (desktop.has_other_gpu && desktop.xorg_demands_nvidia && gpu.installation.is_from_run_file) {
    return Finding{Cause::environment_shadowing, "libGL.so.1", Severity::warning,
                   "the .run file has set the desktop up for the NVIDIA GPU; if the screen is "
                   "connected to the other GPU, as in a laptop, the login fails"};
  }
  return std::nullopt;
}

}  // namespace

Finding explain_cuda_answer(const CudaAnswer& answer) {
  using Outcome = CudaAnswer::Outcome;
  const Remedy kernel_log{"look for NVRM and Xid lines in the kernel's log", "sudo dmesg", true};
  if (answer.outcome == Outcome::unloadable) {
    return {.cause = Cause::broken_library,
            .subject = "libcuda.so.1",
            .summary = "the driver's library does not load",
            .evidence = {{answer.detail}},
            .remedies = {{"install the driver's libraries again", "", true}}};
  }
  if (answer.outcome == Outcome::hung) {
    return {.summary = format("the driver hangs in {}", answer.last_call),
            .evidence = {{"it did not answer in time; use --timeout to wait longer"}},
            .remedies = {kernel_log}};
  }
  if (answer.outcome == Outcome::wrong) {
    return {.summary = "the GPU computes a wrong result",
            .evidence = {{answer.detail}},
            .remedies = {kernel_log}};
  }
  if (answer.outcome == Outcome::crashed) {
    return {.summary = answer.last_call.empty() ? "the probe of the driver did not start"
                                                : "the driver crashes in " + answer.last_call,
            .evidence = {{answer.detail}}};
  }
  const auto error = driver_error(answer.error);
  if (!error) {
    return {.summary = format("{} fails with error {}", answer.last_call, answer.error),
            .remedies = {kernel_log}};
  }
  return {.cause = error->cause,
          .summary = error->meaning,
          .evidence = {{format("{} gives {} ({})", answer.last_call, error->name, answer.error)}},
          .remedies = {{error->remedy}}};
}

Findings judge_driver(const GpuStack& gpu, const Host& host, const Settings& settings,
                      bool is_needed) {
  const DriverState& driver = gpu.driver;
  const DriverInstallation& installation = gpu.installation;
  const bool has_hardware = driver.has_card || !driver.module_version.empty();
  const bool is_of_note = has_hardware || driver.is_stub || !installation.off_switch.empty() ||
                          (gpu.answer && gpu.answer->outcome == CudaAnswer::Outcome::hung);
  Findings findings;
  auto fault =
      !gpu.works() && (is_of_note || is_needed) ? driver_fault(gpu, host, settings) : std::nullopt;
  if (fault) {
    // A card without a driver, or one that is hidden or switched off, may be as its owner wants.
    const bool was_set_up = has_hardware && (installation.is_installed() || driver.library);
    const bool may_be_meant =
        !installation.off_switch.empty() ||
        (fault->cause == Cause::gpu_not_visible && settings.variables.get("CUDA_VISIBLE_DEVICES"));
    fault->severity =
        is_needed || (was_set_up && !may_be_meant) ? Severity::error : Severity::warning;
    findings.push_back(*fault);
  }
  if (installation.is_from_run_file && !installation.packages.empty()) {
    findings.push_back(mixed_installation_finding(installation));
  }
  if (!gpu.desktop.is_present) {
    return findings;
  }
  const bool upsets_desktop = !findings.empty() && installation.is_installed() &&
                              (findings.front().cause == Cause::driver_missing ||
                               findings.front().cause == Cause::driver_library_mismatch) &&
                              !driver.is_stub;
  if (upsets_desktop) {
    add_recovery_steps(findings.front(), gpu, host);
  } else if (auto finding = judge_desktop(gpu)) {
    if (finding->cause == Cause::permission_denied) {
      finding->remedies.push_back(
          {"make yourself its owner again, from a text console (Ctrl+Alt+F3) if necessary",
           "sudo chown \"$USER\" ~/.Xauthority", true});
    } else {
      add_recovery_steps(*finding, gpu, host);
    }
    findings.push_back(*finding);
  }
  return findings;
}

}  // namespace underpin
