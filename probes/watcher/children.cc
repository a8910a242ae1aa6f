// The calls that start a program. Each puts LD_PRELOAD back if that program can be watched. What is
// started in another way, as by system(), is simply not watched.

#include <alloca.h>

#include <cerrno>
#include <climits>
#include <cstdarg>

#include "system/watch_rules.h"
#include "watcher.h"

namespace underpin::watch {
namespace {

using List = char* const*;
using PathBuffer = std::array<char, PATH_MAX>;
enum class OnPath { no, yes };

/// More would not fit on a small thread's stack.
constexpr std::size_t most_variables = 1000;

NEXT(next_execve, "execve");
NEXT(next_execvpe, "execvpe");
NEXT(next_spawn, "posix_spawn");
NEXT(next_spawnp, "posix_spawnp");

bool allows(const char* path, int mode) {
  return syscall(SYS_faccessat, AT_FDCWD, path, mode) == 0;
}

bool is_there(const char* program) {
  if (allows(program, X_OK)) {
    note_found(program);
    return true;
  }
  if (errno == ENOENT) {
    note_missing(program);
  }
  return false;
}

bool find_on_path(std::string_view name, PathBuffer& path) {
  std::string_view rest = "/bin:/usr/bin";
  for (List variable = environ; variable != nullptr && *variable != nullptr; ++variable) {
    if (std::string_view(*variable).starts_with("PATH=")) {
      rest = *variable + sizeof "PATH";
      break;
    }
  }
  while (rest.size() + name.size() + 2 < path.size()) {
    const std::size_t length = std::min(rest.find(':'), rest.size());
    char* end = std::copy_n(rest.begin(), length, path.begin());
    *std::copy(name.begin(), name.end(), std::fill_n(end, length > 0 ? 1 : 0, '/')) = '\0';
    if (is_there(path.data())) {
      return true;
    }
    if (length == rest.size()) {
      break;
    }
    rest.remove_prefix(length + 1);
  }
  return false;
}

__attribute__((noinline)) bool can_watch_child(const char* program, OnPath on_path) {
  if (program == nullptr || variable_for_children() == nullptr || is_left_alone(program)) {
    return false;
  }
  PathBuffer path;
  const bool is_searched = on_path == OnPath::yes && base_name(program) == program;
  // The library is out of reach after a chroot, for another user, and once underpin has ended.
  return (is_searched ? find_on_path(program, path) : is_there(program)) &&
         can_watch(is_searched ? path.data() : program) &&
         syscall(SYS_getuid) == syscall(SYS_geteuid) &&
         allows(variable_for_children() + sizeof "LD_PRELOAD", R_OK);
}

/// Calls `start` with the variables that the program is to get.
template <typename Start>
int start_watched(const char* program, OnPath on_path, List variables, const Start& start) {
  const int error = errno;
  std::size_t count = 0;
  bool is_watched = variables != nullptr && can_watch_child(program, on_path);
  for (; is_watched && variables[count] != nullptr; ++count) {
    is_watched = count < most_variables && !forbids_watching(variables[count]);
  }
  errno = error;
  if (!is_watched) {
    return start(variables);
  }
  auto** more = static_cast<const char**>(alloca((count + 2) * sizeof(char*)));
  std::copy_n(variables, count, more);
  more[count] = variable_for_children();
  more[count + 1] = nullptr;
  return start(const_cast<List>(more));
}

int replace(const char* program, OnPath on_path, List arguments, List variables) {
  return start_watched(program, on_path, variables, [&](List chosen) {
    return (on_path == OnPath::yes ? next_execvpe : next_execve)
        .call<int>(program, arguments, chosen);
  });
}

int replace_with_list(const char* program, OnPath on_path, char* first, va_list rest) {
  va_list counted;
  va_copy(counted, rest);
  std::size_t count = 1;
  for (const char* word = first; word != nullptr; word = va_arg(counted, char*)) {
    ++count;
  }
  va_end(counted);
  auto** arguments = static_cast<char**>(alloca(count * sizeof(char*)));
  arguments[0] = first;
  std::generate_n(arguments + 1, count - 1, [&] { return va_arg(rest, char*); });
  return replace(program, on_path, arguments, environ);
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage)
int watched_execve(const char* program, List arguments, List variables) IN_PLACE_OF("execve");
int watched_execve(const char* program, List arguments, List variables) {
  return replace(program, OnPath::no, arguments, variables);
}

int watched_execv(const char* program, List arguments) IN_PLACE_OF("execv");
int watched_execv(const char* program, List arguments) {
  return replace(program, OnPath::no, arguments, environ);
}

int watched_execvp(const char* program, List arguments) IN_PLACE_OF("execvp");
int watched_execvp(const char* program, List arguments) {
  return replace(program, OnPath::yes, arguments, environ);
}

int watched_execl(const char* program, char* first, ...) IN_PLACE_OF("execl");
int watched_execl(const char* program, char* first, ...) {
  va_list rest;
  va_start(rest, first);
  const int result = replace_with_list(program, OnPath::no, first, rest);
  va_end(rest);
  return result;
}

int watched_spawn(pid_t* child, const char* program, void* actions, void* options, List arguments,
                  List variables) IN_PLACE_OF("posix_spawn");
int watched_spawn(pid_t* child, const char* program, void* actions, void* options, List arguments,
                  List variables) {
  return start_watched(program, OnPath::no, variables, [&](List chosen) {
    return next_spawn.call<int>(child, program, actions, options, arguments, chosen);
  });
}

int watched_spawnp(pid_t* child, const char* program, void* actions, void* options, List arguments,
                   List variables) IN_PLACE_OF("posix_spawnp");
int watched_spawnp(pid_t* child, const char* program, void* actions, void* options, List arguments,
                   List variables) {
  return start_watched(program, OnPath::yes, variables, [&](List chosen) {
    return next_spawnp.call<int>(child, program, actions, options, arguments, chosen);
  });
}
// NOLINTEND(misc-use-internal-linkage)

}  // namespace underpin::watch
