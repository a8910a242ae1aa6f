#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/format.h"
#include "system/environment.h"

namespace underpin {

/// A limit of this process, which the user's commands inherit too. Nothing means unlimited.
struct Limit {
  std::optional<std::uint64_t> soft;
  std::optional<std::uint64_t> hard;
};

Limit open_files_limit();
Limit locked_memory_limit();
Limit address_space_limit();

/// The hard limit. For open files it is at most 65,536, because some programs visit every possible
/// descriptor. It is never below the soft limit.
std::optional<std::uint64_t> raised_limit(Resource resource);

/// The command that sets it in a POSIX shell.
std::string ulimit_command(Resource resource);

/// Makes that this process's soft limit.
void raise_soft_limit(Resource resource);

struct FileSystemUse {
  std::uint64_t id = 0;
  std::uint64_t total_bytes = 0;
  std::uint64_t free_bytes = 0;  ///< for a user who is not root
  bool is_out_of_inodes = false;
  bool is_read_only = false;
  bool forbids_execution = false;
};

std::optional<FileSystemUse> file_system_of(const fs::path& path);

unsigned usable_cpus();

/// Whether `ulimit -u` surely allows that many more processes and threads.
bool has_room_for_processes(unsigned count);

}  // namespace underpin
