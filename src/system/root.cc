#include "system/root.h"

#include <sys/stat.h>

#include <deque>

namespace underpin {
namespace {

/// The kernel's own limit.
constexpr int most_symlinks = 40;

}  // namespace

Root::Root(const fs::path& folder) : folder_(underpin::real_path(folder)) {
  if (!underpin::is_folder(folder)) {
    throw Error(
        format("cannot use {} as a root: it is not a directory; pass the folder of an unpacked "
               "image to --root",
               folder));
  }
}

fs::path Root::absolute(const fs::path& path) const {
  std::error_code ignored;
  return is_this_machine() ? fs::absolute(path, ignored) : "/" / path;
}

fs::path Root::real_path(const fs::path& path) const { return resolve(path).path; }

fs::path Root::outside(const fs::path& path) const {
  if (is_plain()) {
    return path;
  }
  const Resolved resolved = resolve(path);
  return resolved.error == 0 ? translate(resolved.path) : fs::path();
}

MappedFile Root::map(const fs::path& path, int& error, MappedFile::Use use) const {
  if (is_plain()) {
    return {path, error, use};
  }
  const Resolved resolved = resolve(path);
  MappedFile file(resolved.error == 0 ? translate(resolved.path) : fs::path(), error, use);
  error = resolved.error == 0 ? error : resolved.error;
  return file;
}

std::optional<std::string> Root::read(const fs::path& path, std::uint64_t most_bytes) const {
  int error = 0;
  const MappedFile file = map(path, error, MappedFile::Use::brief);
  if (error != 0 || file.bytes().size() > most_bytes) {
    return std::nullopt;
  }
  return std::string(file.bytes());
}

std::optional<fs::path> Root::link_target(const fs::path& path) const {
  const fs::path parent = outside(absolute(path).parent_path());
  std::error_code failure;
  const fs::path target = fs::read_symlink(parent / path.filename(), failure);
  return failure || parent.empty() ? std::nullopt : std::optional(target);
}

bool Root::walk_files(const fs::path& top, std::size_t most_entries,
                      const std::function<bool(const fs::path&)>& enter,
                      const std::function<void(const fs::path&)>& visit) const {
  if (is_plain()) {
    return underpin::walk_files(top, most_entries, enter, visit);
  }
  const fs::path start = outside(top);
  const auto inside = [&](const fs::path& path) { return top / path.lexically_relative(start); };
  return underpin::walk_files(
      start, most_entries, [&](const fs::path& folder) { return enter(inside(folder)); },
      [&](const fs::path& file) { visit(inside(file)); });
}

std::optional<fs::path> Root::find_program(std::string_view name,
                                           const Environment& environment) const {
  if (is_this_machine()) {
    return environment.find_program(name);
  }
  // The caller's PATH was not written for this root, so the usual folders follow it.
  Paths folders = environment.path_list("PATH");
  folders.insert(folders.end(), {"/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"});
  for (const fs::path& folder : folders) {
    if (is_program(folder / name)) {
      return folder / name;
    }
  }
  return std::nullopt;
}

fs::path Root::tidy(const fs::path& path) const {
  if (is_tidy(path.native())) {
    return path;
  }
  fs::path result;
  for (const fs::path& name : path) {
    const fs::path last = result.filename();
    if (name == ".." && !last.empty() && last != ".." && last != "." && !link_target(result)) {
      result = result.parent_path();
    } else if (result.empty() || (name != "." && !name.empty())) {
      result /= name;
    }
  }
  return result.empty() ? "." : result;
}

/// Walks the path as the kernel does, one name at a time, so that this machine never follows a
/// symlink on our behalf.
Root::Resolved Root::resolve(const fs::path& path) const {
  const fs::path whole = absolute(path);
  std::deque<fs::path> pending(whole.begin(), whole.end());
  Resolved result{"/", path.empty() ? ENOENT : 0};
  for (int symlinks = 0; !pending.empty();) {
    const fs::path name = std::move(pending.front());
    pending.pop_front();
    if (name.empty() || name == ".") {
      continue;
    }
    result.path = name == ".." ? result.path.parent_path() : result.path / name;
    if (result.error != 0 || name == ".." || name == "/") {
      continue;
    }
    const fs::path here = translate(result.path);
    struct stat status{};
    if (lstat(here.c_str(), &status) != 0) {
      result.error = errno;
    } else if (!S_ISLNK(status.st_mode)) {
      result.error = S_ISDIR(status.st_mode) || pending.empty() ? 0 : ENOTDIR;
    } else if (++symlinks > most_symlinks) {
      result.error = ELOOP;
    } else {
      std::error_code failure;
      const fs::path target = fs::read_symlink(here, failure);
      pending.insert(pending.begin(), target.begin(), target.end());
      result = {result.path.parent_path(), failure.value()};
    }
  }
  return result;
}

fs::path Root::translate(const fs::path& real) const {
  for (const auto& [inside, source] : mounts_) {
    if (real == inside || real.native().starts_with(inside.native() + '/')) {
      return source.native() + real.native().substr(inside.native().size());
    }
  }
  return folder_.native() + real.native();
}

}  // namespace underpin
