#include "machine/gpus.h"

#include "system/trial.h"

namespace underpin {

bool may_have_gpus(const Environment& environment) {
  return environment.find_program("nvidia-smi").has_value();
}

std::vector<Gpu> find_gpus(const Environment& environment) {
  const Trial listing =
      run_trial({{"nvidia-smi", "--query-gpu=compute_cap,name", "--format=csv,noheader"},
                 helper_environment(environment)},
                time_to_answer);
  std::vector<Gpu> gpus;
  for (const std::string_view line : split(listing.output, "\n")) {
    const std::vector<std::string_view> fields = split(line, ",");
    const auto capability = fields.size() == 2 ? Capability::parse(fields[0]) : std::nullopt;
    if (capability && std::ranges::count(gpus, *capability, &Gpu::capability) == 0) {
      gpus.push_back({*capability, std::string(trim(fields[1]))});
    }
  }
  return gpus;
}

}  // namespace underpin
