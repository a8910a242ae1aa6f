// What happens as the watcher is loaded.

#include <dlfcn.h>
#include <sys/shm.h>

#include <cerrno>
#include <span>

#include "../first_versions.h"
#include "watcher.h"

asm(FIRST_VERSION_OF("dlsym") FIRST_VERSION_OF("dlvsym") FIRST_VERSION_OF("dlerror"));

namespace underpin::watch {

extern Next first_next asm("__start_next_functions") __attribute__((visibility("hidden")));
extern Next end_of_next asm("__stop_next_functions") __attribute__((visibility("hidden")));

/// Every sanitizer has it. One that is linked into the program would take our memory for unset.
void of_any_sanitizer() asm("__sanitizer_set_report_path") __attribute__((weak));

namespace {

__attribute__((used)) constinit Settings written_by_underpin;
bool is_watched = false;

/// The compiler must not assume that the settings are still those of the source.
const Settings& settings() {
  const Settings* address = &written_by_underpin;
  asm("" : "+r"(address) : : "memory");
  return *address;
}

long not_in_this_glibc() {
  errno = ENOSYS;
  return -1;
}

/// By hand, because a shell has an unsetenv of its own, which does not work yet.
void hide_variable(char** variables) {
  char** kept = variables;
  for (; *variables != nullptr; ++variables) {
    if (std::string_view(*variables) != settings().variable.data()) {
      *kept++ = *variables;
    }
  }
  *kept = nullptr;
}

Board* attach_board() {
  shmid_ds status{};
  if (shmctl(settings().board, IPC_STAT, &status) != 0 || status.shm_segsz != sizeof(Board)) {
    return nullptr;
  }
  void* memory = shmat(settings().board, nullptr, 0);
  auto* board = static_cast<Board*>(memory);
  return reinterpret_cast<long>(memory) != -1 && board->token == settings().token ? board : nullptr;
}

__attribute__((constructor)) void start(int count, char** arguments, char** variables) {
  const int error = errno;
  hide_variable(variables);
  for (Next& next : std::span(&first_next, &end_of_next)) {
    next.find();
  }
  if (Board* board = of_any_sanitizer == nullptr ? attach_board() : nullptr) {
    start_noting(*board, count, arguments);
    is_watched = true;
  }
  errno = error;
}

}  // namespace

void* Next::find() {
  // Since glibc 2.33, __xstat and its like are there for old programs alone.
  if (std::string_view(name).find("xstat") != std::string_view::npos) {
    address = dlvsym(RTLD_NEXT, name, FIRST_VERSION);
  } else {
    address = dlsym(RTLD_NEXT, name);
  }
  if (address == nullptr) {
    dlerror();
    address = reinterpret_cast<void*>(not_in_this_glibc);
  }
  return address;
}

const char* variable_for_children() { return is_watched ? settings().variable.data() : nullptr; }

}  // namespace underpin::watch
