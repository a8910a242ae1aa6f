#pragma once

#include "machine/amd_gpus.h"
#include "machine/cuda_answer.h"
#include "machine/driver.h"
#include "machine/host.h"
#include "machine/prober.h"
#include "machine/start_up_files.h"

namespace underpin {

/// How the NVIDIA driver came to this machine, and what may keep its module from loading.
struct DriverInstallation {
  bool is_from_run_file = false;
  Strings packages;
  fs::path module_file;           ///< for the running kernel; empty if there is none
  std::optional<bool> is_signed;  ///< unknown for a compressed module
  std::string dkms_module;        ///< "nvidia/550.54"; empty if DKMS has none
  fs::path dkms_log;              ///< of a build that failed
  bool has_kernel_headers = false;
  bool has_secure_boot = false;
  fs::path off_switch;                  ///< the file by which a laptop's GPU is switched off
  std::optional<Assignment> blacklist;  ///< the line of modprobe.d that bars the module

  bool is_installed() const {
    return is_from_run_file || !packages.empty() || !module_file.empty() || !dkms_module.empty();
  }
};

/// The graphical login, which a faulty driver turns into a loop or a black screen.
struct Desktop {
  bool is_present = false;
  bool has_other_gpu = false;          ///< as a laptop has, to which its screen is wired
  bool xorg_demands_nvidia = false;    ///< in /etc/X11/xorg.conf
  bool has_foreign_authority = false;  ///< ~/.Xauthority belongs to someone else
};

struct GpuStack {
  DriverState driver;
  DriverInstallation installation;
  Desktop desktop;
  /// Nothing if there is no libcuda.so.1 to ask.
  std::optional<CudaAnswer> answer;
  AmdGpus amd;

  std::vector<GpuDevice> devices() const { return answer.value_or(CudaAnswer()).gpus; }

  bool works() const {
    return answer && answer->outcome == CudaAnswer::Outcome::done && answer->has_gpu();
  }
};

GpuStack observe_gpu_stack(const Host& host, const Prober& prober);

}  // namespace underpin
