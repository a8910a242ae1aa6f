#include "system/lock.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "system/files.h"
#include "system/identity.h"
#include "system/signals.h"

namespace underpin {
namespace {

FileLock lock_marks(const fs::path& store) { return FileLock(store / "in-use.lock"); }

FileLock new_mark(const fs::path& store) {
  const FileLock held = lock_marks(store);
  // Hosts that share a store over NFS also share process ids.
  return FileLock(store / "in-use" / random_word());
}

}  // namespace

FileLock::FileLock(fs::path path, const std::function<void()>& on_wait) : path_(std::move(path)) {
  for (bool first = true; !try_lock(); first = false) {
    if (first) {
      on_wait();
    }
    poll(nullptr, 0, 50);
    throw_if_interrupted();
  }
}

bool FileLock::try_lock() {
  make_folders(path_.parent_path());
  file_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (!file_ || flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK || errno == ENOENT) {
      return false;
    }
    throw os_error("lock", path_);
  }
  // A lock on a file that its last holder has removed excludes nobody.
  struct stat locked{};
  struct stat named{};
  return fstat(file_.get(), &locked) == 0 && stat(path_.c_str(), &named) == 0 &&
         locked.st_ino == named.st_ino;
}

InUseMark::InUseMark(const fs::path& store) : lock_(new_mark(store)) {}

InUseMark::~InUseMark() { remove_tree(lock_.path()); }

FileLock InUseMark::exclude_all(const fs::path& store, std::string_view user) {
  FileLock held = lock_marks(store);
  for (const fs::path& mark : glob_under(store, "in-use/*")) {
    const FileLock left_over(mark, [&] {
      throw Error(format("{} is using the store; try again when it has ended", user));
    });
    fs::remove(mark);
  }
  return held;
}

}  // namespace underpin
