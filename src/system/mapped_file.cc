#include "system/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/descriptor.h"
#include "system/resources.h"

namespace underpin {
namespace {

/// A failure of the heap cannot always be reported, so files must not take the last addresses.
bool heap_has_room() {
  static const std::optional<std::uint64_t> limit = address_space_limit().soft;
  if (!limit) {
    return true;
  }
  const std::size_t reserve = std::min<std::uint64_t>(*limit / 8, 64 << 20);
  void* const start = mmap(nullptr, reserve, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start != MAP_FAILED && munmap(start, reserve) == 0;
}

OutOfAddresses no_room_for(const fs::path& path) {
  const std::optional<std::uint64_t> limit = address_space_limit().soft;
  return OutOfAddresses(format(
      "there is no room to read {}{}", path,
      limit ? format(": `ulimit -v` allows {} of addresses; raise it, or check fewer files at once",
                     human_size(*limit))
            : "; check fewer files at once"));
}

}  // namespace

MappedFile::MappedFile(const fs::path& path) {
  const int error = map(path, Use::lasting);
  if (error == ENODEV) {
    throw Error(format("cannot read {}: it is not a regular file", path));
  }
  if (error != 0) {
    throw os_error("read", path, error);
  }
}

MappedFile::MappedFile(const fs::path& path, int& error, Use use) { error = map(path, use); }

void MappedFile::release_pages() const {
  if (!is_copy_) {
    madvise(const_cast<char*>(mapping_.get()), size_, MADV_DONTNEED);
  }
}

int MappedFile::map(const fs::path& path, Use use) {
  constexpr std::size_t most_bytes_copied = 256 << 10;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) {
    return errno;
  }
  if (!S_ISREG(status.st_mode)) {
    return S_ISDIR(status.st_mode) ? EISDIR : ENODEV;
  }
  id_ = {status.st_dev, status.st_ino};
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size == 0 || (use == Use::brief && size <= most_bytes_copied && copy(file.get(), size))) {
    return 0;
  }
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED) {
    if (errno == ENOMEM) {
      throw no_room_for(path);
    }
    return errno;
  }
  mapping_.reset(static_cast<const char*>(start), [=](const char*) { munmap(start, size); });
  size_ = size;
  if (!heap_has_room()) {
    throw no_room_for(path);
  }
  return 0;
}

bool MappedFile::copy(int descriptor, std::size_t size) {
  std::shared_ptr<char> room(std::allocator<char>().allocate(size),
                             [=](char* start) { std::allocator<char>().deallocate(start, size); });
  if (read(descriptor, room.get(), size) != static_cast<ssize_t>(size)) {
    return false;
  }
  mapping_ = std::move(room);
  size_ = size;
  is_copy_ = true;
  return true;
}

}  // namespace underpin
