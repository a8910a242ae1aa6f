#include "machine/memory.h"

#include "system/files.h"
#include "system/resources.h"

namespace underpin {
namespace {

/// The number after `key` in a file of "key value" lines.
std::optional<std::uint64_t> counter_in(const fs::path& file, std::string_view key) {
  const std::string text = read_kernel_file(file);
  const auto fields = words(text);
  const auto found = std::ranges::find(fields, key);
  return fields.end() - found < 2 ? std::nullopt : parse_number(found[1]);
}

/// This process's cgroup for one controller and those above it, in either version of cgroups. A
/// container may see only the last, as the top of the tree.
Paths cgroups_of(std::string_view controller, const fs::path& top) {
  const std::string listing = read_kernel_file(top / "proc/self/cgroup");
  fs::path mount = top / "sys/fs/cgroup";
  fs::path group = "/";
  for (const std::string_view line : split(listing, "\n")) {
    const auto fields = split(line, ":");
    const bool is_version_1 = fields.size() >= 3 && contains(split(fields[1], ","), controller);
    if (is_version_1 || (fields.size() >= 3 && fields[1].empty())) {
      group = line.substr(fields[0].size() + fields[1].size() + 2);  // it may have colons
    }
    if (is_version_1) {
      mount /= controller;
      break;
    }
  }
  Paths folders = {mount / group.relative_path()};
  while (group.has_relative_path()) {
    group = group.parent_path();
    folders.push_back(mount / group.relative_path());
  }
  return folders;
}

}  // namespace

std::optional<std::uint64_t> memory_kills(const fs::path& top) {
  for (const fs::path& folder : cgroups_of("memory", top)) {
    for (const char* file : {"memory.events", "memory.oom_control"}) {
      if (const auto count = counter_in(folder / file, "oom_kill")) {
        return count;
      }
    }
  }
  return counter_in(top / "proc/vmstat", "oom_kill");
}

MemorySize memory_size(const fs::path& top) {
  MemorySize size{counter_in(top / "proc/meminfo", "MemTotal:").value_or(0) * 1024, std::nullopt};
  for (const fs::path& folder : cgroups_of("memory", top)) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      const auto limit = parse_number(trim(read_kernel_file(folder / file)));
      if (limit && *limit < size.limit.value_or(size.machine)) {
        size.limit = limit;
      }
    }
  }
  return size;
}

std::optional<unsigned> cpu_quota(const fs::path& top) {
  std::optional<unsigned> least;
  for (const fs::path& folder : cgroups_of("cpu", top)) {
    const std::string text = read_kernel_file(folder / "cpu.max") +
                             read_kernel_file(folder / "cpu.cfs_quota_us") +
                             read_kernel_file(folder / "cpu.cfs_period_us");
    const auto fields = words(text);
    const std::uint64_t quota = fields.size() == 2 ? parse_number(fields[0]).value_or(0) : 0;
    const std::uint64_t period = fields.size() == 2 ? parse_number(fields[1]).value_or(0) : 0;
    if (quota > 0 && period > 0) {
      const auto cpus = static_cast<unsigned>((quota + period - 1) / period);
      least = std::min(cpus, least.value_or(cpus));
    }
  }
  return least;
}

}  // namespace underpin
