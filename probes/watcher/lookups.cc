// The calls with which programs look for a file.

#include <link.h>

#include <cerrno>

#include "watcher.h"

namespace underpin::watch {
namespace {

void note_result(const char* path, bool has_failed) {
  if (path == nullptr || variable_for_children() == nullptr) {
    return;
  }
  if (!has_failed) {
    note_found(path);
  } else if (errno == ENOENT) {
    note_missing(path);
  }
}

bool is_failure(int result) { return result < 0; }
bool is_failure(void* result) { return result == nullptr; }

using Path = const char*;

bool has_open_dlopen = false;

__attribute__((destructor)) void note_loaded_libraries() {
  if (has_open_dlopen) {
    has_open_dlopen = false;
    dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t /*size*/, void* /*data*/) {
          note_found(library->dlpi_name);
          return 0;
        },
        nullptr);
  }
}

__attribute__((noinline)) void note_dlopen(Path name) {
  if (name != nullptr && variable_for_children() != nullptr) {
    note_loaded_libraries();
    note_missing(name, Slot::Kind::loaded_library);
    has_open_dlopen = true;
  }
}

NEXT(next_dlopen, "dlopen");
NEXT(next_dlclose, "dlclose");

}  // namespace

// All the other arguments are integers or pointers, which travel in registers. So they are passed
// on unread, and it does no harm that some functions take fewer.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WATCH(name, Result, parameters, ...)                   \
  NEXT(next_##name, #name);                                    \
  Result watched_##name parameters IN_PLACE_OF(#name);         \
  Result watched_##name parameters {                           \
    const auto result = next_##name.call<Result>(__VA_ARGS__); \
    note_result(path, is_failure(result));                     \
    return result;                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define PATH_FIRST(name, Result) WATCH(name, Result, (Path path, long b, long c), path, b, c)
#define PATH_SECOND(name) WATCH(name, int, (long a, Path path, long c, long d), a, path, c, d)

// NOLINTBEGIN(misc-use-internal-linkage,readability-identifier-naming)
PATH_FIRST(open, int)
PATH_FIRST(open64, int)
PATH_FIRST(fopen, void*)
PATH_FIRST(fopen64, void*)
PATH_FIRST(stat, int)
PATH_FIRST(stat64, int)
PATH_FIRST(access, int)
PATH_FIRST(eaccess, int)
PATH_SECOND(faccessat)
PATH_SECOND(__xstat)
PATH_SECOND(__xstat64)

/// dlopen searches the RUNPATH of its caller, which it knows by the return address. So this one
/// jumps to it and never sees the result: the library counts as missing until it is seen loaded.
void* watched_dlopen(Path name, int flags) IN_PLACE_OF("dlopen");
void* watched_dlopen(Path name, int flags) {
  note_dlopen(name);
  return next_dlopen.call<void*>(name, flags);
}

int watched_dlclose(void* library) IN_PLACE_OF("dlclose");
int watched_dlclose(void* library) {
  note_loaded_libraries();
  return next_dlclose.call<int>(library);
}
// NOLINTEND(misc-use-internal-linkage,readability-identifier-naming)

}  // namespace underpin::watch
