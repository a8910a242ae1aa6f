#include "system/resources.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "system/descriptor.h"

namespace underpin {
namespace {

Limit limit_on(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  const auto finite = [](rlim_t value) {
    return value == RLIM_INFINITY ? std::nullopt : std::optional<std::uint64_t>(value);
  };
  return {finite(limit.rlim_cur), finite(limit.rlim_max)};
}

int number_of(Resource resource) {
  if (resource == Resource::open_files) {
    return RLIMIT_NOFILE;
  }
  return resource == Resource::locked_memory ? RLIMIT_MEMLOCK : RLIMIT_AS;
}

}  // namespace

std::optional<std::uint64_t> raised_limit(Resource resource) {
  constexpr std::uint64_t plenty_of_files = 65536;
  const Limit limit = limit_on(number_of(resource));
  if (resource != Resource::open_files || !limit.soft) {
    return limit.hard;
  }
  return std::max(*limit.soft, std::min(limit.hard.value_or(plenty_of_files), plenty_of_files));
}

std::string ulimit_command(Resource resource) {
  const std::optional<std::uint64_t> limit = raised_limit(resource);
  if (resource == Resource::open_files) {
    return format("ulimit -Sn {}", limit ? std::to_string(*limit) : "unlimited");
  }
  return format("ulimit -S{} {}", resource == Resource::locked_memory ? 'l' : 'v',
                limit ? std::to_string(*limit / 1024) : "unlimited");
}

void raise_soft_limit(Resource resource) {
  const rlimit raised{raised_limit(resource).value_or(RLIM_INFINITY),
                      limit_on(number_of(resource)).hard.value_or(RLIM_INFINITY)};
  setrlimit(number_of(resource), &raised);
}

Limit open_files_limit() { return limit_on(RLIMIT_NOFILE); }
Limit locked_memory_limit() { return limit_on(RLIMIT_MEMLOCK); }
Limit address_space_limit() { return limit_on(RLIMIT_AS); }

std::optional<FileSystemUse> file_system_of(const fs::path& path) {
  struct statvfs system{};
  struct stat file{};
  if (statvfs(path.c_str(), &system) != 0 || stat(path.c_str(), &file) != 0) {
    return std::nullopt;
  }
  return FileSystemUse{file.st_dev,
                       system.f_blocks * system.f_frsize,
                       system.f_bavail * system.f_frsize,
                       system.f_files > 0 && system.f_favail == 0,
                       (system.f_flag & ST_RDONLY) != 0,
                       (system.f_flag & ST_NOEXEC) != 0};
}

unsigned usable_cpus() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? static_cast<unsigned>(CPU_COUNT(&cpus))
                                                       : 1;
}

/// It takes all those of the machine for the user's, which are slow to count.
bool has_room_for_processes(unsigned count) {
  const std::optional<std::uint64_t> limit = limit_on(RLIMIT_NPROC).soft;
  struct sysinfo machine{};
  return !limit || (sysinfo(&machine) == 0 && machine.procs + count <= *limit);
}

}  // namespace underpin
