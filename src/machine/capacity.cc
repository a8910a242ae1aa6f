#include "machine/capacity.h"

namespace underpin {
namespace {

Limit limit_for_children(Limit limit, Resource resource, const Environment& environment) {
  if (contains(environment.raised_limits(), resource)) {
    limit.soft = raised_limit(resource);
  }
  return limit;
}

std::optional<std::uint64_t> jobs_stated_in(const Environment& environment) {
  return std::max(parse_number(environment.get("MAX_JOBS").value_or("")),
                  parse_number(environment.get("CMAKE_BUILD_PARALLEL_LEVEL").value_or("")));
}

}  // namespace

Capacity observe_capacity(const Environment& environment, const fs::path& build_folder) {
  Capacity capacity{
      .cpus = usable_cpus(),
      .cpu_quota = cpu_quota(),
      .stated_jobs = jobs_stated_in(environment),
      .memory = memory_size(),
      .open_files = limit_for_children(open_files_limit(), Resource::open_files, environment),
      .address_space =
          limit_for_children(address_space_limit(), Resource::address_space, environment),
      .shared_memory = file_system_of("/dev/shm")};
  for (const fs::path& folder : {build_folder, environment.temporary_folder()}) {
    const auto use = file_system_of(folder);
    if (use && use->total_bytes > 0 &&
        (capacity.disks.empty() || capacity.disks.front().use.id != use->id)) {
      capacity.disks.push_back({real_path(folder), *use});
    }
  }
  return capacity;
}

}  // namespace underpin
