#include "machine/gpus.h"

#include <set>

#include "knowledge/compatibility.h"
#include "machine/cuda_answer.h"
#include "machine/host.h"
#include "machine/prober.h"

namespace underpin {
namespace {

/// A line of nvidia-smi, which lists every GPU in the order of the PCI bus.
struct ListedGpu {
  std::optional<Capability> capability;
  std::string model;
  std::string uuid;
};

/// Nothing if there is no driver to ask, or it refuses. It applies CUDA_VISIBLE_DEVICES itself.
std::optional<std::vector<Gpu>> ask_driver(const Environment& environment) {
  Loader loader(environment);
  if (!find_library(loader, "libcuda.so.1")) {
    return std::nullopt;
  }
  const CudaAnswer answer =
      CudaAnswer::read(Prober(environment, time_to_answer).run_cuda_probe({"devices"}));
  if (answer.outcome != CudaAnswer::Outcome::done && answer.outcome != CudaAnswer::Outcome::hung) {
    return std::nullopt;
  }
  std::vector<Gpu> gpus;
  for (const GpuDevice& device : answer.gpus) {
    if (device.capability().number != 0) {
      gpus.push_back({device.capability(), device.model});
    }
  }
  return gpus;
}

std::optional<Capability> capability_of_model(const std::string& model) {
  const std::optional<GpuKind> kind = gpu_kind(model);
  return kind && kind->capability.is_confirmed ? Capability::parse(kind->capability.value)
                                               : std::nullopt;
}

/// Driver 470 and older ones refuse a query that has the field compute_cap.
std::vector<ListedGpu> ask_nvidia_smi(const Environment& environment) {
  const auto query = [&](const std::string& fields) {
    return run_trial(
        {{"nvidia-smi", "--query-gpu=" + fields, "--format=csv,noheader"}, environment},
        time_to_answer);
  };
  Trial listing = query("compute_cap,name,uuid");
  const bool has_capability = !contains_text(listing.output, "compute_cap");
  if (!has_capability) {
    listing = query("name,uuid");
  }
  std::vector<ListedGpu> gpus;
  for (const std::string_view line : split(listing.output, "\n")) {
    const std::vector<std::string_view> fields = split(line, ",");
    const std::size_t name = has_capability ? 1 : 0;
    if (fields.size() < 2) {
      continue;
    }
    const std::string model(trim(fields[name]));
    gpus.push_back({has_capability ? Capability::parse(fields[0]) : capability_of_model(model),
                    model, std::string(name + 1 < fields.size() ? trim(fields[name + 1]) : "")});
  }
  return gpus;
}

/// CUDA_VISIBLE_DEVICES has numbers or the starts of UUIDs, and ends at its first invalid entry.
/// CUDA numbers the fastest GPU first, unless CUDA_DEVICE_ORDER says otherwise. So in a machine
/// with several kinds, a number may be any of them, as may the UUID of a MIG instance.
std::vector<Gpu> visible_gpus(const std::vector<ListedGpu>& listed,
                              const Environment& environment) {
  const std::optional<std::string> wish = environment.get("CUDA_VISIBLE_DEVICES");
  const bool is_one_kind = std::ranges::all_of(
      listed, [&](const ListedGpu& gpu) { return gpu.capability == listed.front().capability; });
  const bool is_in_bus_order = environment.get("CUDA_DEVICE_ORDER") == "PCI_BUS_ID";
  std::vector<bool> is_named(listed.size(), !wish);
  std::set<std::string_view> unplaced;
  for (const std::string_view raw : wish ? split(*wish, ",") : std::vector<std::string_view>()) {
    const std::string_view entry = trim(raw);
    const auto with_uuid = std::ranges::find_if(listed, [&](const ListedGpu& gpu) {
      return entry.starts_with("GPU-") && gpu.uuid.starts_with(entry);
    });
    const std::uint64_t index = parse_number(entry).value_or(listed.size());
    if (with_uuid != listed.end()) {
      is_named[static_cast<std::size_t>(with_uuid - listed.begin())] = true;
    } else if (index < listed.size() && is_in_bus_order) {
      is_named[index] = true;
    } else if (index < listed.size() || entry.starts_with("MIG-")) {
      unplaced.insert(entry);
    } else {
      break;
    }
  }
  std::vector<Gpu> gpus;
  for (std::size_t index = 0; index < listed.size(); ++index) {
    const ListedGpu& gpu = listed[index];
    if (gpu.capability && (is_named[index] || !unplaced.empty())) {
      const bool is_sure = is_named[index] || is_one_kind || unplaced.size() == listed.size();
      gpus.push_back({*gpu.capability, gpu.model, !is_sure});
    }
  }
  return gpus;
}

}  // namespace

bool may_have_gpus(const Environment& environment) {
  // The nodes of the usual driver and of Tegra's. A Jetson or a container may lack nvidia-smi.
  return environment.find_program("nvidia-smi") || access_to("/dev/nvidiactl") ||
         access_to("/dev/nvmap");
}

std::vector<Gpu> find_gpus(const Environment& environment) {
  const Environment plain = helper_environment(environment);
  std::optional<std::vector<Gpu>> all = ask_driver(plain);
  if (!all) {
    all = visible_gpus(ask_nvidia_smi(plain), environment);
  }
  std::vector<Gpu> kinds;
  for (const Gpu& gpu : *all) {
    if (std::ranges::count(kinds, gpu.capability, &Gpu::capability) == 0) {
      kinds.push_back(gpu);
    }
  }
  return kinds;
}

}  // namespace underpin
