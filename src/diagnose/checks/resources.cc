#include "diagnose/checks/resources.h"

#include "base/pattern.h"
#include "machine/memory.h"
#include "system/resources.h"

namespace underpin {
namespace {

constexpr std::uint64_t megabyte = 1'000'000;

/// A template-heavy C++ or CUDA file takes about this much to compile.
constexpr std::uint64_t bytes_per_job = 4000 * megabyte;

std::string amount(const std::optional<std::uint64_t>& limit) {
  return limit ? std::to_string(*limit) : "unlimited";
}

Remedy raising(Resource resource, std::string_view what) {
  return {format("raise the soft limit on {}", what), ulimit_command(resource), false,
          Adjust{{.raised_limits = {resource}}}};
}

/// The path itself, or the folder in which it would have been made.
fs::path nearest_existing(const fs::path& path) {
  fs::path place = real_path(path);
  while (!access_to(place) && place.has_relative_path()) {
    place = place.parent_path();
  }
  return place;
}

bool is_build_tool(const std::string& program) {
  static const Pattern name(R"(^(?:cc1\w*|lto1|f951|cicc|ptxas|cudafe.*|as|ld.*|clang.*)$)");
  return name.found_in(program);
}

Remedy fewer_jobs(std::size_t jobs) {
  const std::string count = std::to_string(jobs);
  return {format("build with {} at once", counted(jobs, "job")),
          format("export MAX_JOBS={0} CMAKE_BUILD_PARALLEL_LEVEL={0} MAKEFLAGS=-j{0}", jobs), false,
          Adjust{{.exposures = {Exposure::setting("MAX_JOBS", count),
                                Exposure::setting("CMAKE_BUILD_PARALLEL_LEVEL", count)},
                  .jobs = jobs}}};
}

void advise_fewer_jobs(Finding& finding, std::uint64_t memory, const Failure& failure) {
  static const Pattern option(R"((?:^|\s)(?:-j ?|--parallel[ =]|--jobs[ =]|MAX_JOBS=)(\d+))");
  const Strings given = option.find_all(format(
      "{} {}", failure.environment.get("MAKEFLAGS").value_or(""), join(failure.command, " ")));
  const std::uint64_t jobs = given.empty() ? usable_cpus() : parse_number(given.back()).value_or(1);
  if (!given.empty()) {
    finding.observe(format("the command runs {} at once", counted(jobs, "job")));
  }
  const std::uint64_t fewer = std::min(jobs / 2, memory / bytes_per_job);
  if (fewer > 1) {
    finding.remedies.push_back(fewer_jobs(fewer));
  }
  if (jobs > 1 || given.empty()) {
    finding.remedies.push_back(fewer_jobs(1));
  }
}

bool runs_a_build(const Failure& failure) {
  return std::ranges::any_of(failure.words(), [](const std::string& word) {
    return contains(Strings{"make", "gmake", "ninja", "cmake"}, word);
  });
}

void describe_access(Finding& finding, const fs::path& path) {
  const fs::path place = nearest_existing(path);
  const auto access = access_to(place);
  const auto system = file_system_of(place);
  if (!access || !system || (!place.has_relative_path() && place != path.parent_path())) {
    return;
  }
  const bool lacks_execute_bit =
      is_file(place) && access->is_mine && access->may_write && (access->mode & 0100U) == 0;
  if (system->is_read_only) {
    finding.observe(format("{} is on a file system that is mounted read-only", place));
  } else if (system->forbids_execution && access->may_write) {
    finding.observe(format("{} is on a file system that is mounted noexec", place));
    finding.remedies.push_back({"move it to a file system that allows execution"});
  } else if (lacks_execute_bit) {
    finding.observe(format("{} belongs to you, but is not executable", short_path(place)));
    finding.remedies.push_back({"make it executable", shell_join({"chmod", "u+x", "--", place})});
  } else if (!access->may_write || !access->may_read) {
    finding.observe(format("{} belongs to {} and has mode {:o}, so you cannot {} it",
                           short_path(place),
                           access->is_mine      ? "you"
                           : access->owner == 0 ? "root"
                                                : format("user {}", access->owner),
                           access->mode, access->may_read ? "write to" : "read"));
  }
}

}  // namespace

void check_open_files(Finding& finding, const Clue& /*clue*/, const Failure& /*failure*/) {
  constexpr std::uint64_t plenty = 65536;
  const Limit limit = open_files_limit();
  finding.observe(format("the limit here is {}, and the hard limit is {}", amount(limit.soft),
                         amount(limit.hard)));
  if (limit.soft.value_or(plenty) >= plenty) {
    finding.remedies.push_back(
        {"this shell's limit is high: check the limit where the command runs, and whether the "
         "program leaks descriptors"});
  } else if (limit.soft != limit.hard) {
    finding.remedies.push_back(raising(Resource::open_files, "open files"));
  } else {
    finding.remedies.push_back(
        {"raise the hard limit of this shell; for a container, pass --ulimit nofile=65536",
         format("sudo prlimit --pid $$ --nofile={}", plenty), true});
  }
}

void check_memory(Finding& finding, const Clue& clue, const Failure& failure) {
  if (clue.traits.name == "sigkill" && failure.memory_kills == 0) {
    finding.cause = Cause::undetermined;
    finding.summary = "a process was killed by SIGKILL, but not because memory ran out";
    finding.observe("the kernel's count of out-of-memory kills did not rise during the run");
    finding.remedies.push_back(
        {"look for a time limit, a scheduler or a user that killed it; if it ran in a container or "
         "on another host, check the memory there"});
    return;
  }
  if (failure.memory_kills > 0) {
    finding.observe(format("the kernel counted {} because memory ran out during the run",
                           counted(*failure.memory_kills, "kill")));
  }
  const MemorySize size = memory_size();
  finding.observe(size.limit ? format("this job or container may use {} of the machine's {}",
                                      human_size(*size.limit), human_size(size.machine))
                             : format("this machine has {} of memory", human_size(size.machine)));
  if (const Limit limit = address_space_limit(); limit.soft) {
    finding.observe(format("ulimit -v limits each process to {}", human_size(*limit.soft)));
    if (limit.soft != limit.hard) {
      finding.remedies.push_back(raising(Resource::address_space, "address space"));
    }
  }
  if (is_build_tool(finding.subject) || runs_a_build(failure)) {
    advise_fewer_jobs(finding, size.limit.value_or(size.machine), failure);
  }
}

void check_disks(Finding& finding, const Clue& clue, const Failure& failure) {
  constexpr std::uint64_t nearly_nothing = 200 * megabyte;
  Paths places = {".", failure.environment.temporary_folder(),
                  failure.environment.home().value_or(".")};
  if (!clue.subject.empty()) {
    places.insert(places.begin(), clue.subject);
  }
  std::vector<std::uint64_t> seen;
  bool is_any_full = false;
  for (const fs::path& place : places) {
    const fs::path folder = nearest_existing(place);
    const auto use = file_system_of(folder);
    if (use && !contains(seen, use->id)) {
      seen.push_back(use->id);
      is_any_full = is_any_full || use->is_out_of_inodes || use->free_bytes < nearly_nothing;
      finding.observe(format("{} has {} free of {}{}", folder, human_size(use->free_bytes),
                             human_size(use->total_bytes),
                             use->is_out_of_inodes ? ", and no inodes left" : ""));
    }
  }
  if (!is_any_full) {
    finding.observe(
        "no disk is full now; the cause may be a quota, or files that were deleted when the "
        "command failed");
  }
}

void check_permission(Finding& finding, const Clue& clue, const Failure& failure) {
  if (clue.subject.empty()) {
    return;
  }
  describe_access(finding, clue.subject);
  const fs::path place = nearest_existing(clue.subject);
  const auto access = access_to(place);
  const auto home = failure.environment.home();
  if (access && !access->is_mine && !access->may_write && home && *home != "/" &&
      is_within(place, *home)) {
    finding.remedies.push_back(
        {"it is in your home folder, so make yourself its owner again",
         format("sudo chown -R \"$USER\" -- {}", shell_quote(place.native())), true});
  }
}

void check_interconnect(Finding& finding, const Clue& clue, const Failure& failure) {
  constexpr std::uint64_t ample = 1000 * megabyte;
  if (const auto shared = file_system_of("/dev/shm"); shared && shared->free_bytes < ample) {
    finding.observe(format("/dev/shm has only {} free here", human_size(shared->free_bytes)));
  }
  if (const Limit locked = locked_memory_limit(); locked.soft.value_or(ample) < ample) {
    finding.observe(format("ulimit -l is only {} here, which matters with InfiniBand",
                           human_size(*locked.soft)));
    if (locked.soft != locked.hard && clue.traits.name == "locked-memory") {
      finding.remedies.push_back(raising(Resource::locked_memory, "locked memory"));
    }
  }
  for (const char* variable : {"NCCL_SOCKET_IFNAME", "GLOO_SOCKET_IFNAME", "UCX_NET_DEVICES"}) {
    if (const auto value = failure.environment.get(variable)) {
      finding.observe(format("{} is {}; the interfaces here are {}", variable, *value,
                             join_first(list_folder("/sys/class/net"), 8)));
    }
  }
}

void check_address_space(Finding& finding, const Clue& clue, const Failure& failure) {
  if (clue.traits.name != "cannot-map" || !address_space_limit().soft) {
    return;
  }
  const std::string library = clue.subject.empty() ? clue.detail("library") : clue.subject;
  if (const auto system = file_system_of(library); system && system->forbids_execution) {
    return;
  }
  finding.cause = Cause::out_of_memory;
  finding.subject.clear();
  finding.summary =
      format("{} does not fit into the address space that this process may have", library);
  check_memory(finding, clue, failure);
  finding.remedies.push_back(
      {"to fix this permanently, raise `ulimit -v`, or the job's limit of virtual memory"});
}

}  // namespace underpin
