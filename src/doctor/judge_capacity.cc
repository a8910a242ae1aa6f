#include "doctor/doctor.h"
#include "doctor/remedies.h"

namespace underpin {
namespace {

constexpr std::uint64_t million = 1'000'000;

std::optional<Finding> judge_disk(const Disk& disk) {
  if (disk.use.is_read_only ||
      (!disk.use.is_out_of_inodes && disk.use.free_bytes >= 1000 * million)) {
    return std::nullopt;
  }
  const bool is_full = disk.use.is_out_of_inodes || disk.use.free_bytes < 50 * million;
  Finding finding{Cause::disk_full, disk.folder, is_full ? Severity::error : Severity::warning,
                  disk.use.is_out_of_inodes ? format("{} has no inodes left", disk.folder)
                                            : format("{} has only {} free", disk.folder,
                                                     human_size(disk.use.free_bytes))};
  finding.remedies.push_back({"free some space, or move the build and TMPDIR to a larger disk"});
  return finding;
}

}  // namespace

Findings judge_capacity(const Capacity& capacity) {
  constexpr std::uint64_t usual_open_files = 1024;
  constexpr std::uint64_t least_bytes_per_job = 1000 * million;
  Findings findings;
  for (const Disk& disk : capacity.disks) {
    if (const auto finding = judge_disk(disk)) {
      findings.push_back(*finding);
    }
  }
  if (const Limit& limit = capacity.open_files;
      limit.soft.value_or(usual_open_files) < usual_open_files) {
    findings.push_back(
        {.cause = Cause::open_files_limit,
         .severity = Severity::warning,
         .summary =
             format("a process may open only {} files, too few for a large link", *limit.soft),
         .remedies = {raise_open_files(
             std::clamp<std::uint64_t>(limit.hard.value_or(65536), usual_open_files, 65536),
             limit.hard)}});
  }
  // Builds count the processors that they see, whatever the cgroup's quota is.
  const std::uint64_t usual_jobs = capacity.stated_jobs.value_or(capacity.cpus);
  if (usual_jobs > 1 && capacity.usable_memory() > 0 &&
      capacity.usable_memory() / usual_jobs < least_bytes_per_job) {
    const std::string jobs = std::to_string(capacity.safe_jobs(2 * least_bytes_per_job));
    findings.push_back(
        {.cause = Cause::out_of_memory,
         .severity = Severity::warning,
         .summary = format("a build with {} jobs has only {} for each job", usual_jobs,
                           human_size(capacity.usable_memory() / usual_jobs)),
         .remedies = {set_variables("build with -j" + jobs,
                                    {{"MAX_JOBS", jobs}, {"CMAKE_BUILD_PARALLEL_LEVEL", jobs}})}});
  }
  if (const auto& bytes = capacity.address_space.soft; bytes && *bytes < 8000 * million) {
    findings.push_back(
        {.cause = Cause::out_of_memory,
         .severity = Severity::warning,
         .summary = format("ulimit -v limits each process to {}", human_size(*bytes)),
         .remedies = {{"raise that limit", "ulimit -Sv \"$(ulimit -Hv)\"", false,
                       Adjust{{.raised_limits = {Resource::address_space}}}}}});
  }
  if (const auto& shared = capacity.shared_memory; shared && shared->free_bytes < 100 * million) {
    findings.push_back(
        {.cause = Cause::interconnect_failure,
         .subject = "/dev/shm",
         .severity = Severity::warning,
         .summary = format("/dev/shm has only {} free, too little for NCCL and for data loaders",
                           human_size(shared->free_bytes)),
         .remedies = {
             {"start the container with --shm-size 8g, or remove what old jobs left there"}}});
  }
  return findings;
}

}  // namespace underpin
