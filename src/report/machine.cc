#include "report/machine.h"

#include "report/findings.h"

namespace underpin {
namespace {

std::string or_else(const std::string& text, std::string_view fallback) {
  return text.empty() ? std::string(fallback) : text;
}

std::string family_text(const ToolCopies& tools) {
  Strings winners;
  Strings others;
  for (const Tool& tool : tools) {
    if (tool.is_default) {
      winners.push_back(format("{} at {}", or_else(tool.version, "a broken one"), tool.path));
    } else {
      append_once(others, tool.version);
    }
  }
  std::ranges::sort(others, version_less);
  return or_else(join(winners, " and "), "none on PATH") +
         (others.empty() ? "" : "; also " + join_first(others, 10));
}

std::string toolkits_text(const Machine& machine) {
  Strings texts;
  for (const Toolkit& toolkit : machine.cuda.toolkits) {
    texts.push_back(format("{} at {}{}", or_else(toolkit.version, "a broken one"), toolkit.prefix,
                           toolkit.is_on_path ? "" : " (not on PATH)"));
  }
  if (const auto& nvcc = machine.compilations.nvcc) {
    texts.front() += nvcc->trial.succeeded() ? ", which compiles" : ", which does not compile";
  }
  return or_else(join(texts, "; "), "none");
}

std::string driver_text(const GpuStack& gpu) {
  Strings parts;
  if (!gpu.driver.module_version.empty()) {
    parts.push_back("module " + gpu.driver.module_version);
  } else if (gpu.driver.has_nouveau) {
    parts.emplace_back("nouveau");
  }
  if (gpu.driver.library) {
    parts.push_back(gpu.driver.is_stub ? "the stub library"
                                       : "library " + or_else(gpu.driver.library_version,
                                                              gpu.driver.library->native()));
  }
  if (gpu.works() && !gpu.answer->newest_cuda.empty()) {
    parts.push_back("for CUDA up to " + gpu.answer->newest_cuda);
  }
  return or_else(join(parts, ", "), "none");
}

std::string gpus_text(const GpuStack& gpu) {
  Strings each;
  for (const GpuDevice& device : gpu.devices()) {
    each.push_back(format("{} ({}, {})", device.model, device.capability().name(),
                          human_size(device.attribute("memory_bytes"))));
  }
  if (each.empty() && gpu.driver.has_card) {
    each.emplace_back("a card that CUDA cannot use");
  }
  for (const AmdGpu& device : gpu.amd.gpus) {
    each.push_back(device.description());
  }
  if (gpu.amd.gpus.empty() && gpu.amd.has_card) {
    each.emplace_back("an AMD card that ROCm cannot use");
  }
  Strings kinds;
  for (const std::string& text : each) {
    const auto count = std::ranges::count(each, text);
    append_once(kinds, count == 1 ? text : format("{} x {}", count, text));
  }
  return or_else(join(kinds, "; "), "none");
}

/// Empty on a machine that has nothing of AMD's.
std::string rocm_text(const AmdGpus& amd) {
  if (!amd.has_card && !amd.kfd && amd.rocm.empty()) {
    return "";
  }
  return format("{}; /dev/kfd {}", amd.rocm.empty() ? "not installed" : amd.rocm.native(),
                !amd.kfd            ? "is missing"
                : amd.kfd->may_open ? "can be opened"
                                    : "cannot be opened by you");
}

std::string cuda_library_text(const CudaLibrary& found) {
  if (!found.is_installed()) {
    return "none";
  }
  return format("{}, {}", found.header.empty() ? "no header" : "header " + found.header_version,
                found.library.empty()
                    ? "no library"
                    : format("library {} at {}", found.library_version, found.library));
}

void print_mpi(const Console& console, const MpiStack& mpi) {
  Strings launchers;
  for (const MpiLauncher& launcher : mpi.launchers) {
    launchers.push_back(
        format("{}{} at {}", launcher.is_default ? "" : "also ", launcher.title(), launcher.path));
  }
  print_row(console, "MPI", or_else(join(launchers, "; "), mpi.mpicc ? "no launcher" : "none"));
  if (mpi.mpicc) {
    const auto& linked = mpi.mpicc->linked;
    print_row(console, "mpicc",
              mpi.mpicc->path.native() +
                  (linked ? format(" links {} ({})", linked->path, linked->abi) : ""));
  }
}

std::string limit_text(const std::optional<std::uint64_t>& limit) {
  return limit ? std::to_string(*limit) : "unlimited";
}

void print_capacity(const Console& console, const Capacity& capacity) {
  print_row(
      console, "CPUs",
      std::to_string(capacity.cpus) +
          (capacity.cpu_quota ? format(", with a cgroup quota of {}", *capacity.cpu_quota) : ""));
  print_row(console, "memory",
            format("{}{}; {} for each build job", human_size(capacity.memory.machine),
                   capacity.memory.limit
                       ? ", with a cgroup limit of " + human_size(*capacity.memory.limit)
                       : "",
                   human_size(capacity.usable_memory() / capacity.cpus)));
  Strings disks;
  for (const Disk& disk : capacity.disks) {
    disks.push_back(format("{} in {}", human_size(disk.use.free_bytes), disk.folder));
  }
  if (capacity.shared_memory) {
    disks.push_back(human_size(capacity.shared_memory->free_bytes) + " in /dev/shm");
  }
  print_row(console, "free space", join(disks, "; "));
  print_row(console, "open files",
            format("{}, with a hard limit of {}", limit_text(capacity.open_files.soft),
                   limit_text(capacity.open_files.hard)));
}

Json cuda_library_json(const CudaLibrary& found) {
  return found.is_installed()
             ? Json::object({{"header", text_or_null(found.header)},
                             {"header_version", text_or_null(found.header_version)},
                             {"library", text_or_null(found.library)},
                             {"library_version", text_or_null(found.library_version)}})
             : Json();
}

Json cuda_json(const Machine& machine) {
  const auto toolkit_json = [](const Toolkit& toolkit) {
    return Json::object({{"nvcc", toolkit.nvcc.native()},
                         {"version", text_or_null(toolkit.version)},
                         {"default", toolkit.is_on_path}});
  };
  const GpuStack& gpu = machine.gpu;
  const auto& nvcc = machine.compilations.nvcc;
  return Json::object(
      {{"toolkits", Json::array(machine.cuda.toolkits, toolkit_json)},
       {"nvcc_compiles", nvcc ? Json(nvcc->trial.succeeded()) : Json()},
       {"driver_module", text_or_null(gpu.driver.module_version)},
       {"driver_library", text_or_null(gpu.driver.library.value_or(""))},
       {"driver_supports", text_or_null(gpu.works() ? gpu.answer->newest_cuda : "")},
       {"gpus", Json::array(gpu.devices(), gpu_json)},
       {"cudnn", cuda_library_json(machine.cuda.cudnn)},
       {"nccl", cuda_library_json(machine.cuda.nccl)}});
}

Json device_node_json(const std::optional<DeviceNode>& node) {
  return node ? Json::object({{"path", node->path.native()},
                              {"may_open", node->may_open},
                              {"group", text_or_null(node->group)}})
              : Json();
}

Json rocm_json(const AmdGpus& amd) {
  const auto amd_gpu_json = [](const AmdGpu& gpu) {
    return Json::object({{"architecture", text_or_null(gpu.gfx)},
                         {"overridden_as", text_or_null(gpu.overridden_as)},
                         {"render_node", device_node_json(gpu.render_node)}});
  };
  return Json::object({{"program", text_or_null(amd.rocm)},
                       {"has_card", amd.has_card},
                       {"kfd", device_node_json(amd.kfd)},
                       {"gpus", Json::array(amd.gpus, amd_gpu_json)}});
}

Json mpi_json(const MpiStack& mpi) {
  const auto launcher_json = [](const MpiLauncher& launcher) {
    return Json::object({{"path", launcher.path.native()},
                         {"implementation", text_or_null(launcher.implementation)},
                         {"version", text_or_null(launcher.version)},
                         {"default", launcher.is_default}});
  };
  const MpiWrapper mpicc = mpi.mpicc.value_or(MpiWrapper());
  return Json::object({{"launchers", Json::array(mpi.launchers, launcher_json)},
                       {"mpicc", text_or_null(mpicc.path)},
                       {"links", text_or_null(mpicc.linked.value_or(MpiLibraryFile()).path)},
                       {"loads", text_or_null(mpicc.loaded.value_or(MpiLibraryFile()).path)}});
}

Json capacity_json(const Capacity& capacity) {
  const auto disk_json = [](const Disk& disk) {
    return Json::object({{"path", disk.folder.native()}, {"free_bytes", disk.use.free_bytes}});
  };
  return Json::object(
      {{"cpus", capacity.cpus},
       {"cpu_quota", capacity.cpu_quota},
       {"memory_bytes", capacity.memory.machine},
       {"memory_limit_bytes", capacity.memory.limit},
       {"open_files", capacity.open_files.soft},
       {"open_files_hard", capacity.open_files.hard},
       {"disks", Json::array(capacity.disks, disk_json)},
       {"shm_free_bytes",
        capacity.shared_memory ? Json(capacity.shared_memory->free_bytes) : Json()}});
}

}  // namespace

void print_row(const Console& console, std::string_view label, const std::string& text) {
  if (!text.empty()) {
    console.line({{format("{:<11} ", label), Style::bold}, text});
  }
}

void print_machine(const Console& console, const Machine& machine) {
  const Host& host = machine.host;
  print_row(console, "system",
            format("{} on {}, {}, Linux {}", or_else(host.title, "an unknown distribution"),
                   host.architecture, host.glibc.empty() ? "no glibc" : "glibc " + host.glibc,
                   host.kernel));
  for (const std::string_view family : {"gcc", "g++", "gfortran", "clang", "cmake", "python"}) {
    const ToolCopies tools = tools_of(machine.tools, family);
    const bool is_rare = family == "gfortran" || family == "clang";
    print_row(console, family, tools.empty() ? (is_rare ? "" : "none") : family_text(tools));
  }
  print_row(console, "CUDA", toolkits_text(machine));
  print_row(console, "driver", driver_text(machine.gpu));
  print_row(console, "GPUs", gpus_text(machine.gpu));
  print_row(console, "cuDNN", cuda_library_text(machine.cuda.cudnn));
  print_row(console, "NCCL", cuda_library_text(machine.cuda.nccl));
  print_row(console, "ROCm", rocm_text(machine.gpu.amd));
  print_mpi(console, machine.mpi);
  print_capacity(console, machine.capacity);
}

void print_checkup(const Console& console, const Findings& findings, std::string_view healthy) {
  console.blank_line();
  print_findings(console, findings);
  if (!findings.empty()) {
    console.blank_line();
  }
  const auto count = [&](Severity severity) {
    return static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
  };
  const std::string warnings = counted(count(Severity::warning), "warning");
  if (has_error(findings)) {
    console.line(
        {{"found", Style::error}, ": ", counted(count(Severity::error), "error"), ", ", warnings});
  } else {
    console.line({{"ok", Style::success},
                  ": ",
                  healthy,
                  count(Severity::warning) == 0 ? "" : format(" ({})", warnings)});
  }
}

Json gpu_json(const GpuDevice& gpu) {
  std::vector<Json::Member> members = {{"model", gpu.model},
                                       {"architecture", gpu.capability().name()}};
  members.insert(members.end(), gpu.attributes.begin(), gpu.attributes.end());
  return Json::object(members);
}

Json machine_json(const Machine& machine) {
  const auto tool_json = [](const Tool& tool) {
    return Json::object({{"name", tool.family},
                         {"path", tool.path.native()},
                         {"version", text_or_null(tool.version)},
                         {"default", tool.is_default}});
  };
  const Host& host = machine.host;
  return Json::object({{"distribution", text_or_null(host.distribution)},
                       {"release", text_or_null(host.release)},
                       {"architecture", host.architecture},
                       {"kernel", text_or_null(host.kernel)},
                       {"glibc", text_or_null(host.glibc)},
                       {"tools", Json::array(machine.tools, tool_json)},
                       {"cuda", cuda_json(machine)},
                       {"rocm", rocm_json(machine.gpu.amd)},
                       {"mpi", mpi_json(machine.mpi)},
                       {"resources", capacity_json(machine.capacity)}});
}

}  // namespace underpin
