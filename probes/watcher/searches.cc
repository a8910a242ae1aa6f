// Joins the failed calls of one process into searches. A compiler tries one folder after another,
// so most calls fail; a search stays on the board only if it ends without the file.

#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "system/watch_rules.h"
#include "watcher.h"

namespace underpin::watch {
namespace {

struct Search {
  std::uint64_t name = 0;  ///< a hash; 0 if this entry is free
  std::uint64_t first_path = 0;
  std::uint64_t last_folder = 0;
  std::uint16_t folders = 0;
  Slot* slot = nullptr;  ///< a free entry keeps its empty slot for the next search
};

Board* shared_board = nullptr;
std::array<char, 32> program_name;
std::string_view prefix;

/// Some tools try several names in each folder, so several searches are open at a time.
std::array<Search, 8> searches;
std::size_t next_to_close = 0;
pid_t owner = 0;
std::atomic_flag is_busy;

std::uint64_t hash_of(std::string_view text) {
  std::uint64_t hash = 14695981039346656037U;
  for (const char letter : text) {
    hash = (hash ^ (static_cast<unsigned char>(letter) | 0x20U)) * 1099511628211U;  // in any case
  }
  return hash;
}

/// The same for all names that would end one search.
std::uint64_t hash_of_name(std::string_view name) {
  constexpr auto endings = std::to_array<std::pair<std::string_view, std::uint64_t>>(
      {{".so", 1}, {".a", 1}, {"Config.cmake", 2}, {"-config.cmake", 2}});
  for (const auto& [ending, kind] : endings) {
    if (name.ends_with(ending)) {
      name.remove_suffix(ending.size());
      return hash_of(name) + kind;
    }
  }
  return hash_of(name);
}

bool may_be_in_a_package(std::string_view folder, std::string_view name) {
  constexpr auto endings = std::to_array<std::string_view>(
      {".h", ".hpp", ".hh", ".hxx", ".so", ".a", ".pc", "Config.cmake", ".pm", ".mod", ".m4"});
  return !name.empty() && !name.ends_with(".gch") && !name.ends_with("-uninstalled.pc") &&
         (folder.ends_with("bin/") || folder.starts_with("/usr/include/") ||
          std::ranges::any_of(endings, [&](auto ending) { return name.ends_with(ending); }));
}

/// A search that never leaves the project is for a file of the project. Fortran has no such folder.
bool reaches_the_system(std::string_view path) {
  return path.starts_with("/usr/") || path.starts_with("/bin/") || path.ends_with(".mod");
}

/// What does not fit is cut off if it is the first text or code, and is otherwise left out.
void add_text(Slot& slot, std::string_view text) {
  char* end = slot.texts.data();
  char* const limit = slot.texts.end() - 2;
  for (; end < limit && *end != '\0'; end += std::string_view(end).size() + 1) {
    if (end == text) {
      return;
    }
  }
  const auto room = static_cast<std::size_t>(std::max(limit - end, 0L));
  if (room > 0 && (text.size() <= room || slot.kind == Slot::Kind::python_code)) {
    std::fill_n(std::copy_n(text.begin(), std::min(text.size(), room), end), 2, '\0');
  }
}

void open_slot(Slot& slot, Slot::Kind kind) {
  slot.order = ++shared_board->searches;
  slot.step = shared_board->steps;
  slot.program = program_name;
  slot.texts.front() = '\0';
  slot.kind = kind;
}

/// A child of fork leaves its parent's slots alone.
void own_searches() {
  if (const pid_t self = getpid(); self != owner) {
    owner = self;
    searches = {};
  }
}

Search& search_for(std::uint64_t name) {
  own_searches();
  auto* search = std::ranges::find(searches, name, &Search::name);
  if (search == searches.end()) {
    search = std::ranges::find(searches, 0U, &Search::name);
  }
  if (search == searches.end()) {
    search = &searches[next_to_close++ % searches.size()];
    const bool is_on_board = search->slot != nullptr && search->slot->kind != Slot::Kind::empty;
    *search = {.slot = is_on_board ? nullptr : search->slot};
  }
  return *search;
}

void add_miss(std::string_view path, std::string_view folder, Slot::Kind kind) {
  const std::uint64_t name = hash_of_name(base_name(path));
  Search& search = search_for(name);
  if (search.name == 0 || search.first_path == hash_of(path)) {
    search = {.name = name, .first_path = hash_of(path), .slot = search.slot};
  }
  if (const std::uint64_t hash = hash_of(folder); hash != search.last_folder) {
    search.last_folder = hash;
    ++search.folders;
  }
  if (reaches_the_system(path) || kind == Slot::Kind::loaded_library) {
    search.slot = search.slot != nullptr ? search.slot : &shared_board->take_slot();
    if (search.slot->kind == Slot::Kind::empty || search.slot->step != shared_board->steps) {
      open_slot(*search.slot, kind);
      add_text(*search.slot, path);
    } else if (path.starts_with("/usr/include/") || folder == "/usr/bin/") {
      add_text(*search.slot, path);
    }
  }
  if (search.slot != nullptr) {
    search.slot->folders = search.folders;
  }
}

/// An interpreter goes by the name of its script.
std::string_view name_of_program(int count, char** arguments) {
  const std::string_view name = count > 0 ? base_name(arguments[0]) : "";
  const bool is_interpreter = name == "sh" || name == "bash" || name == "dash" ||
                              name.starts_with("perl") || name.starts_with("python");
  return is_interpreter && count > 1 && *arguments[1] != '-' ? base_name(arguments[1]) : name;
}

/// Python lists folders, so an import that fails makes no failed call. A build tests for a module
/// with `python -c "import NAME"`.
void note_python_code(int count, char** arguments) {
  if (count > 2 && base_name(arguments[0]).starts_with("python") &&
      std::string_view(arguments[1]) == "-c") {
    Slot& slot = shared_board->take_slot();
    open_slot(slot, Slot::Kind::python_code);
    add_text(slot, arguments[0]);
    add_text(slot, arguments[2]);
  }
}

/// Of a program that is started from a prefix in the store; otherwise empty.
std::string_view own_prefix() {
  const auto* started = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  std::string_view path = started == nullptr ? "" : started;
  const std::size_t usr = path.find("/usr/", path.find("/underpin/store/"));
  path.remove_suffix(usr == std::string_view::npos ? path.size() : path.size() - usr);
  return path;
}

/// Once for each process is enough. Translations do not count.
void note_if_moved(std::string_view path) {
  std::array<char, 1024> moved{};
  if (!path.starts_with("/usr/") || path.starts_with("/usr/share/locale") ||
      prefix.size() + path.size() >= moved.size()) {
    return;
  }
  std::ranges::copy(path, std::ranges::copy(prefix, moved.begin()).out);
  if (syscall(SYS_faccessat, AT_FDCWD, moved.data(), F_OK) == 0) {
    Slot& slot = shared_board->take_slot();
    open_slot(slot, Slot::Kind::moved_file);
    add_text(slot, path);
    prefix = {};
  }
  errno = ENOENT;
}

}  // namespace

void start_noting(Board& board, int count, char** arguments) {
  const std::string_view name = name_of_program(count, arguments);
  std::copy_n(name.begin(), std::min(name.size(), program_name.size() - 1), program_name.begin());
  shared_board = &board;
  prefix = own_prefix();
  ++board.steps;
  note_python_code(count, arguments);
}

// Another thread, or a signal handler, never waits for its turn. Its call goes unnoted.

void note_missing(std::string_view path, Slot::Kind kind) {
  std::string_view folder = path;
  folder.remove_suffix(base_name(path).size());
  const bool is_of_interest =
      kind != Slot::Kind::file || may_be_in_a_package(folder, base_name(path));
  if (shared_board == nullptr || (!is_of_interest && prefix.empty()) || is_busy.test_and_set()) {
    return;
  }
  if (is_of_interest) {
    add_miss(path, folder, kind);
  } else if (!prefix.empty()) {
    note_if_moved(path);
  }
  is_busy.clear();
}

void note_found(std::string_view path) {
  if (owner == 0 || is_busy.test_and_set()) {
    return;
  }
  auto* search = std::ranges::find(searches, hash_of_name(base_name(path)), &Search::name);
  if (search != searches.end() && getpid() == owner) {
    search->name = 0;
    if (search->slot != nullptr) {
      search->slot->kind = Slot::Kind::empty;
    }
  }
  is_busy.clear();
}

}  // namespace underpin::watch
