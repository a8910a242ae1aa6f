#include "diagnose/checks/toolkit_choice.h"

#include "base/platform.h"
#include "base/version_range.h"
#include "diagnose/checks/build_folder.h"
#include "diagnose/checks/installed_tools.h"

namespace underpin {
namespace {

/// Where a toolkit keeps its headers and libraries.
fs::path target_folder() {
  return host_processor == "aarch64" ? "targets/sbsa-linux" : "targets/x86_64-linux";
}

Prober prober_of(const Failure& failure) {
  return {failure.environment, time_to_answer, Prober::Cache::off};
}

/// conda's prefix has no CUDA in include/, and has its own libstdc++ in lib/. A view of it has the
/// layout of NVIDIA's installer.
Exposure toolkit_home(const char* variable, Exposure::Base base, const fs::path& prefix,
                      bool is_from_conda) {
  Exposure home{variable, Exposure::Mode::set, base, prefix};
  if (is_from_conda) {
    home.only = {"bin", "nvvm", "targets", target_folder() / "include", target_folder() / "lib"};
    home.as = {"bin", "nvvm", "targets", "include", "lib64"};
  }
  return home;
}

Effects effects_of_toolkit(Exposure::Base base, const fs::path& prefix, const Failure& failure) {
  const bool is_fetched = base == Exposure::Base::packages;
  const bool is_from_conda = is_fetched || (!is_file(prefix / "include/cuda_runtime.h") &&
                                            is_folder(prefix / target_folder() / "include"));
  const fs::path programs = (prefix / "bin").lexically_normal();
  Effects effects{{toolkit_home("CUDA_HOME", base, prefix, is_from_conda),
                   toolkit_home("CUDA_PATH", base, prefix, is_from_conda),
                   {"PATH", Exposure::Mode::prepend, base, programs}}};
  if (!is_fetched && std::ranges::any_of(list_folder(programs), [](const std::string& name) {
        return matches_any({"python*", "gcc", "cmake"}, name);
      })) {
    effects.exposures.back().only = {"nvcc"};
  }
  if (failure.environment.get("CUDAToolkit_ROOT")) {
    effects.exposures.push_back(toolkit_home("CUDAToolkit_ROOT", base, prefix, is_from_conda));
  }
  if (failure.environment.get("CUDACXX")) {
    effects.exposures.push_back({"CUDACXX", Exposure::Mode::set, base, programs / "nvcc"});
  }
  refresh_cache(effects,
                {"CMAKE_CUDA_COMPILER", "CUDA_*_LIBRARY", "CUDA_CUDART", "CUDA_NVRTC_*",
                 "CUDA_TOOLKIT_*", "CUDA_VERSION", "CUDA_NVCC_EXECUTABLE", "CUDAToolkit_*"},
                failure);
  return effects;
}

}  // namespace

std::optional<Toolkit> toolkit_in_use(const Failure& failure) {
  const Environment& environment = failure.environment;
  fs::path nvcc = cmake_cache_of(failure)["CMAKE_CUDA_COMPILER"];
  if (!nvcc.is_absolute()) {
    const std::string home =
        environment.get("CUDA_HOME").value_or(environment.get("CUDA_PATH").value_or(""));
    nvcc = home.empty() ? environment.find_program("nvcc").value_or("/usr/local/cuda/bin/nvcc")
                        : fs::path(home) / "bin/nvcc";
  }
  // Only the copies that the search for tools has accepted are run.
  for (const Tool& tool : copies_of_tool("nvcc", failure)) {
    if (real_path(tool.path) == real_path(nvcc)) {
      return find_toolkits({tool}, prober_of(failure)).back();
    }
  }
  return std::nullopt;
}

std::vector<Toolkit> installed_toolkits(const Failure& failure) {
  std::vector<Toolkit> toolkits =
      find_toolkits(copies_of_tool("nvcc", failure), prober_of(failure));
  std::erase_if(toolkits, [](const Toolkit& toolkit) { return is_in_store(toolkit.prefix); });
  std::ranges::stable_sort(toolkits, [](const Toolkit& one, const Toolkit& other) {
    return version_less(other.version, one.version);
  });
  return toolkits;
}

bool has_header(const Toolkit& toolkit, const std::string& header) {
  // Debian's nvcc lies in /usr/lib/nvidia-cuda-toolkit, and its headers among the system's.
  return is_file(toolkit.prefix / "include" / header) ||
         is_file(toolkit.prefix / target_folder() / "include" / header) ||
         (is_within(toolkit.prefix, "/usr/lib") && is_file("/usr/include/" + header));
}

bool blame_cuda_home(Finding& finding, const Clue& clue, const Failure& failure) {
  const fs::path home = failure.environment.get("CUDA_HOME").value_or("");
  const fs::path nvcc = home / "bin/nvcc";
  if (home.empty() || is_program(nvcc) || !contains_text(clue.line.text, nvcc.native())) {
    return false;
  }
  finding.summary = format("CUDA_HOME is {}, which has no bin/nvcc", home);
  return true;
}

Remedy using_toolkit(const Toolkit& toolkit, const Failure& failure) {
  const Effects effects = effects_of_toolkit(Exposure::Base::machine, toolkit.prefix, failure);
  const bool has_view =
      std::ranges::any_of(effects.exposures, [](const Exposure& one) { return !one.only.empty(); });
  return {format("use CUDA {} in {}", toolkit.version, toolkit.prefix),
          has_view && !failure.command.empty()
              ? failure.fix_command()
              : format("export CUDA_HOME={}; {}", shell_quote(toolkit.prefix.native()),
                       shell_prepend("PATH", (toolkit.prefix / "bin").native())),
          false, Adjust{effects}};
}

std::optional<Remedy> fetching_toolkit(const std::string& oldest, const std::string& newest,
                                       const Strings& packages, const Failure& failure) {
  if (version_less(newest, "12")) {
    return std::nullopt;
  }
  // The package cuda-nvcc would bring conda's GCC, whose libstdc++ is not the machine's.
  Need nvcc = conda_program("nvcc", "cuda-nvcc-tools", format(">={},<{}.999", oldest, newest));
  nvcc.conda_companions = packages;
  nvcc.conda_companions.emplace_back("cuda-nvcc-impl");
  return Remedy{
      format("use a CUDA {} toolkit from conda-forge", oldest == newest ? newest : oldest),
      failure.fix_command(), false,
      Adjust{effects_of_toolkit(Exposure::Base::packages, ".", failure), nvcc}};
}

}  // namespace underpin
