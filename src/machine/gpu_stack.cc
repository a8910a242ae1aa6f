#include "machine/gpu_stack.h"

#include "base/pattern.h"
#include "system/mapped_file.h"
#include "system/resources.h"

namespace underpin {
namespace {

Strings driver_packages(bool is_from_run_file, const Prober& prober) {
  static const Pattern name(
      R"((?m)^((?:nvidia-(?:driver|dkms|kernel-dkms|kernel-open-dkms|headless|open)(?:-\d[\w-]*)?|)"
      R"(nvidia-\d+|(?:a?kmod|xorg-x11-drv)-nvidia[\w-]*))(?::\w+)?(?:\.md5sums)?$)");
  // Unlike its list of files, a package's checksums go when it is removed and not purged.
  Strings files;
  for (const std::string& file : list_folder("/var/lib/dpkg/info")) {
    if (file.starts_with("nvidia-") && file.ends_with(".md5sums")) {
      files.push_back(file);
    }
  }
  if (is_from_run_file && is_program("/usr/bin/rpm")) {
    files.push_back(prober.run({"/usr/bin/rpm", "-qa", "--qf", "%{NAME}\\n", "*nvidia*"}).output);
  }
  return name.find_all(join(files, "\n"));
}

void find_module_file(DriverInstallation& installation, const fs::path& modules) {
  static const Pattern entry(R"((?m)^(\S*/nvidia(?:[-_](?:current|open|\d+))*\.ko(?:\.\w+)?):)");
  int unreadable = 0;
  const Strings found = entry.find_all(MappedFile(modules / "modules.dep", unreadable).bytes());
  if (found.empty()) {
    return;
  }
  installation.module_file = modules / found.front();
  const MappedFile module(installation.module_file, unreadable);
  if (unreadable == 0 && installation.module_file.extension() == ".ko") {
    installation.is_signed = module.bytes().ends_with("~Module signature appended~\n");
  }
}

void find_dkms_module(DriverInstallation& installation) {
  for (const fs::path& folder : glob_under("/var/lib/dkms", "nvidia*/[0-9]*")) {
    installation.dkms_module = folder.lexically_relative("/var/lib/dkms");
    installation.dkms_log = is_file(folder / "build/make.log") ? folder / "build/make.log" : "";
  }
}

/// A variable of the firmware is four bytes of flags and then its value.
bool has_secure_boot() {
  return std::ranges::any_of(glob_under("/sys/firmware/efi/efivars", "SecureBoot-*"),
                             [](const fs::path& variable) {
                               const std::string bytes = read_kernel_file(variable);
                               return bytes.size() == 5 && bytes.back() == 1;
                             });
}

fs::path find_off_switch() {
  for (const char* file : {"/proc/acpi/bbswitch", "/etc/prime-discrete"}) {
    if (lower_case(trim(read_kernel_file(file))).ends_with("off")) {
      return file;
    }
  }
  return {};
}

std::optional<Assignment> find_blacklist() {
  static const Pattern bar(R"(^\s*(?:blacklist\s+nvidia|alias\s+nvidia\s+off)\s*$)");
  for (const char* folder : {"/etc/modprobe.d", "/lib/modprobe.d"}) {
    for (const fs::path& file : glob_under(folder, "*.conf")) {
      const std::string text = read_settings_file(file);
      const auto lines = split(text, "\n");
      const auto found = std::ranges::find_if(lines, [](auto line) { return bar.found_in(line); });
      if (found != lines.end()) {
        return Assignment{file, static_cast<std::size_t>(found - lines.begin()) + 1};
      }
    }
  }
  return std::nullopt;
}

DriverInstallation observe_installation(const Host& host, const Prober& prober) {
  const fs::path modules = fs::path("/lib/modules") / host.kernel;
  DriverInstallation installation{.is_from_run_file = is_file("/usr/bin/nvidia-uninstall"),
                                  .has_kernel_headers = is_folder(modules / "build"),
                                  .has_secure_boot = has_secure_boot(),
                                  .off_switch = find_off_switch(),
                                  .blacklist = find_blacklist()};
  installation.packages = driver_packages(installation.is_from_run_file, prober);
  find_module_file(installation, modules);
  find_dkms_module(installation);
  return installation;
}

Desktop observe_desktop(const Environment& environment) {
  static const Pattern demand(R"re((?mi)^\s*Driver\s+"nvidia")re");
  const auto is_other_gpu = [](const fs::path& device) {
    const std::string vendor = read_kernel_file(device / "vendor");
    return (vendor.starts_with("0x8086") || vendor.starts_with("0x1002")) &&
           read_kernel_file(device / "class").starts_with("0x03");
  };
  const auto home = environment.home();
  const auto authority = home ? access_to(*home / ".Xauthority") : std::nullopt;
  return {
      .is_present = is_file("/etc/X11/default-display-manager") ||
                    is_file("/etc/systemd/system/display-manager.service"),
      .has_other_gpu = std::ranges::any_of(glob_under("/sys/bus/pci/devices", "*"), is_other_gpu),
      .xorg_demands_nvidia = demand.found_in(read_settings_file("/etc/X11/xorg.conf")),
      .has_foreign_authority = authority && !authority->may_write};
}

}  // namespace

GpuStack observe_gpu_stack(const Host& host, const Prober& prober) {
  GpuStack stack{host.glibc.empty() ? DriverState() : observe_driver(prober.environment()),
                 observe_installation(host, prober), observe_desktop(prober.environment())};
  stack.amd = observe_amd_gpus(prober.environment());
  if (stack.driver.library) {
    constexpr int stub_error = 34;
    stack.answer = CudaAnswer::read(prober.run_cuda_probe({"devices"}));
    stack.driver.is_stub = stack.driver.is_stub || stack.answer->error == stub_error;
  }
  return stack;
}

}  // namespace underpin
