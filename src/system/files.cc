#include "system/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <deque>

#include "system/descriptor.h"
#include "system/folder_entries.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

std::vector<fs::directory_entry> sorted_entries(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
       entry.increment(failure)) {
    entries.push_back(*entry);
  }
  std::ranges::sort(entries, {}, [](const auto& entry) -> auto& { return entry.path().native(); });
  return entries;
}

bool is_real_folder(const fs::directory_entry& entry) {
  std::error_code ignored;
  return !entry.is_symlink(ignored) && entry.is_directory(ignored);
}

/// A listing tells each entry's type, so only symlinks cost a further call.
void add_matching_entries(Paths& matches, const fs::path& folder, const std::string& pattern,
                          bool folders_only) {
  std::error_code ignored;
  if (pattern.find_first_of("*?[") == std::string::npos) {
    if (fs::exists(folder / pattern, ignored)) {
      matches.push_back(folder / pattern);
    }
    return;
  }
  Strings names;
  visit_entries(folder, [&](std::string_view entry, EntryKind kind) {
    const bool may_fit = !folders_only || kind != EntryKind::other;
    if (std::string name(entry);
        may_fit && matches_glob(pattern, name) &&
        (kind != EntryKind::symlink ||
         (folders_only ? is_folder(folder / name) : fs::exists(folder / name, ignored)))) {
      names.push_back(std::move(name));
    }
    return true;
  });
  std::ranges::sort(names);
  for (const std::string& name : names) {
    matches.push_back(folder / name);
  }
}

/// Where the group cannot be kept, the new one does not get its rights.
void copy_access(const struct stat& old, const Descriptor& file) {
  const bool has_group = fchown(file.get(), old.st_uid, old.st_gid) == 0 ||
                         fchown(file.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
  fchmod(file.get(), old.st_mode & (has_group ? 0777U : 0707U));
}

}  // namespace

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_program(const fs::path& path) { return access(path.c_str(), X_OK) == 0 && is_file(path); }

bool is_writable(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

fs::path real_path(const fs::path& path) {
  std::error_code failure;
  const fs::path absolute = fs::absolute(path, failure);
  const fs::path resolved = fs::weakly_canonical(absolute, failure);
  return failure ? absolute.lexically_normal() : resolved;
}

fs::path plain_folder(const fs::path& folder) {
  return (folder / "").lexically_normal().parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

fs::path short_path(const fs::path& path) {
  const fs::path here = real_path(".");
  const fs::path normal = path.lexically_normal();
  return here != "/" && normal != here && is_within(normal, here) ? normal.lexically_relative(here)
                                                                  : normal;
}

Strings list_folder(const fs::path& folder) {
  Strings names;
  visit_entries(folder, [&](std::string_view name, EntryKind) {
    names.emplace_back(name);
    return true;
  });
  std::ranges::sort(names);
  return names;
}

Paths glob_under(const fs::path& folder, std::string_view pattern) {
  Paths matches = {folder};
  const std::vector<std::string_view> parts = split(pattern, "/");
  for (const std::string_view& part : parts) {
    Paths deeper;
    for (const fs::path& parent : matches) {
      add_matching_entries(deeper, parent, std::string(part), &part != &parts.back());
    }
    matches = std::move(deeper);
  }
  return matches;
}

bool walk_files(const fs::path& top, std::size_t most_entries,
                const std::function<bool(const fs::path&)>& enter,
                const std::function<void(const fs::path&)>& visit) {
  std::size_t seen = 0;
  for (std::deque<fs::path> folders = {top}; !folders.empty(); folders.pop_front()) {
    for (const fs::directory_entry& entry : sorted_entries(folders.front())) {
      if (++seen > most_entries) {
        return false;
      }
      if (!is_real_folder(entry)) {
        visit(entry.path());
      } else if (enter(entry.path())) {
        folders.push_back(entry.path());
      }
    }
  }
  return true;
}

std::string read_file(const fs::path& path, std::uint64_t most_bytes) {
  const MappedFile file(path);
  if (file.bytes().size() > most_bytes) {
    throw Error(format("{} is larger than the limit of {}", path, human_size(most_bytes)));
  }
  return std::string(file.bytes());
}

void write_file(const fs::path& path, std::string_view content) {
  const fs::path draft = format("{}.{}.new", path, getpid());
  unlink(draft.c_str());
  struct stat old{};
  const bool replaces = stat(path.c_str(), &old) == 0;
  const Descriptor file(
      open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666));
  if (file && replaces) {
    copy_access(old, file);
  }
  if (!file || !write_fully(file.get(), content) || fsync(file.get()) != 0 ||
      rename(draft.c_str(), path.c_str()) != 0) {
    const int code = errno;
    unlink(draft.c_str());
    throw os_error("write", path, code);
  }
}

void create_file(const fs::path& path, std::string_view content) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file || !write_fully(file.get(), content)) {
    throw os_error("write", path);
  }
}

void make_folders(const fs::path& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) {
    throw os_error("create", path, failure.value());
  }
}

void link_or_copy(const fs::path& from, const fs::path& to) {
  if (link(from.c_str(), to.c_str()) == 0) {
    return;
  }
  fs::copy(from, to, fs::copy_options::copy_symlinks);
  if (!fs::is_symlink(from)) {
    fs::last_write_time(to, fs::last_write_time(from));
  }
}

void make_symlink_unless_taken(const fs::path& link, const fs::path& target) {
  if (symlink(target.c_str(), link.c_str()) != 0 && errno != EEXIST) {
    throw os_error("create", link);
  }
}

void remove_tree(const fs::path& path) noexcept {  // NOLINT(bugprone-exception-escape): bad_alloc
  std::error_code ignored;
  if (fs::is_directory(fs::symlink_status(path, ignored))) {
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, ignored);
    for (const fs::directory_entry& entry : sorted_entries(path)) {
      remove_tree(entry.path());
    }
  }
  fs::remove(path, ignored);
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  make_folders(parent);
  std::string name = parent / "tmp.XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw os_error("create a folder in", parent);
  }
  path_ = name;
}

std::string file_stamp(const fs::path& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) {
    return format("{} absent\n", path);
  }
  return format("{} {} {} {}.{}\n", path, file.st_ino, file.st_size, file.st_ctim.tv_sec,
                file.st_ctim.tv_nsec);
}

std::optional<fs::file_time_type> creation_time(const fs::path& path) {
  struct statx file{};
  if (statx(AT_FDCWD, path.c_str(), 0, STATX_BTIME, &file) != 0 ||
      (file.stx_mask & STATX_BTIME) == 0) {
    return std::nullopt;
  }
  return std::chrono::file_clock::from_sys(
      std::chrono::sys_seconds(std::chrono::seconds(file.stx_btime.tv_sec)) +
      std::chrono::nanoseconds(file.stx_btime.tv_nsec));
}

std::string read_kernel_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::string text(std::size_t{1} << 16U, '\0');
  std::size_t size = 0;
  while (size < text.size()) {
    const ssize_t count = read(file.get(), &text[size], text.size() - size);
    if (count <= 0) {
      break;
    }
    size += static_cast<std::size_t>(count);
  }
  text.resize(size);
  return text;
}

std::optional<Access> access_to(const fs::path& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) {
    return std::nullopt;
  }
  const auto may = [&](int mode) { return access(path.c_str(), mode) == 0; };
  return Access{file.st_uid, file.st_mode & 07777U, file.st_uid == getuid(), may(R_OK), may(W_OK)};
}

bool has_entry(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

}  // namespace underpin
