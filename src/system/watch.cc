#include "system/watch.h"

#include <sys/mman.h>
#include <sys/shm.h>

#include <span>

#include "system/probe_files.h"
#include "system/watch_rules.h"

namespace underpin {
namespace {

bool may_watch(const Invocation& invocation) {
  const Environment& environment = invocation.environment;
  const std::optional<fs::path> program = environment.find_program(invocation.arguments.front());
  // Past a limit on the size of files, the write of the library would end underpin.
  rlimit file_size{};
  return program && watch::can_watch(program->c_str()) &&
         getrlimit(RLIMIT_FSIZE, &file_size) == 0 &&
         file_size.rlim_cur > probes::watcher_library().size() &&
         std::ranges::none_of(environment.variables(), [](const auto& variable) {
           return watch::forbids_watching(variable.first + '=');
         });
}

std::string library_with(const watch::Settings& settings) {
  std::string library(probes::watcher_library());
  const std::size_t place =
      library.find(std::string_view(settings.mark.data(), settings.mark.size()));
  return library.replace(place, sizeof settings, reinterpret_cast<const char*>(&settings),
                         sizeof settings);
}

/// A noexec mount or a security policy would have the loader complain in the command's output.
bool write_loadable(const fs::path& path, std::string_view library) {
  if (const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRWXU));
      !file || !write_fully(file.get(), library)) {
    return false;
  }
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  void* code = mmap(nullptr, library.size(), PROT_READ | PROT_EXEC, MAP_PRIVATE, file.get(), 0);
  return code != MAP_FAILED && munmap(code, library.size()) == 0;
}

/// The command can write anything there, so no NUL is taken for granted.
Strings texts_in(std::span<const char> bytes) {
  Strings texts;
  for (const std::string_view text : split({bytes.data(), bytes.size()}, {"\0", 1})) {
    if (text.empty()) {
      break;
    }
    texts.emplace_back(text);
  }
  return texts;
}

}  // namespace

Watch::Watch(Invocation& invocation) {
  const fs::path path = may_watch(invocation) ? place_library(invocation.environment) : "";
  const std::string variable = "LD_PRELOAD=" + path.native();
  watch::Settings settings;
  if (path.empty() || variable.size() >= settings.variable.size() ||
      variable.find_first_of(": $") != std::string::npos) {
    return;
  }
  settings.board = shmget(IPC_PRIVATE, sizeof(watch::Board), S_IRUSR | S_IWUSR);
  void* memory = shmat(settings.board, nullptr, 0);
  shmctl(settings.board, IPC_RMID, nullptr);  // it goes with its last user, even after a kill
  if (reinterpret_cast<std::intptr_t>(memory) == -1) {
    return;
  }
  board_ = static_cast<watch::Board*>(memory);
  board_->token = settings.token =
      static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  std::ranges::copy(variable, settings.variable.begin());
  if (write_loadable(path, library_with(settings))) {
    invocation.environment.set("LD_PRELOAD", path);
  }
}

Watch::~Watch() {
  if (board_ != nullptr) {
    shmdt(board_);
  }
}

/// Empty if there is no place for it.
fs::path Watch::place_library(const Environment& environment) {
  if (!environment.overlay()
           .empty()) {  // from its user namespace, our descriptors are out of reach
    return on_disk_.emplace(environment.cache_folder()).path() / "watcher.so";
  }
  in_memory_ = Descriptor(memfd_create("underpin-watcher", MFD_CLOEXEC));
  // /proc may be that of another PID namespace, and then has another number for this process.
  std::error_code no_proc;
  const fs::path self = fs::read_symlink("/proc/self", no_proc);
  return in_memory_ && !no_proc ? format("/proc/{}/fd/{}", self, in_memory_.get()) : "";
}

std::vector<FailedSearch> Watch::failed_searches() const {
  std::multimap<std::uint32_t, FailedSearch> by_order;
  const std::uint32_t used =
      board_ == nullptr ? 0 : std::min(board_->taken.load(), watch::Board::size);
  for (std::uint32_t number = 0; number < used; ++number) {
    const watch::Slot slot = board_->slots[number];
    if (slot.kind != watch::Slot::Kind::empty && slot.texts.front() != '\0') {
      by_order.emplace(slot.order,
                       FailedSearch{slot.kind, slot.folders, slot.step,
                                    join(texts_in(slot.program), ""), texts_in(slot.texts)});
    }
  }
  std::vector<FailedSearch> searches;
  for (auto& [order, search] : by_order) {
    searches.push_back(std::move(search));
  }
  return searches;
}

}  // namespace underpin
