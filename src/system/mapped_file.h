#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "base/error.h"

namespace underpin {

/// underpin has no room to map a file. That tells nothing about the file, so this is no Error,
/// which a caller might take for a fault of it.
class OutOfAddresses : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Two paths with one FileId are the same file.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  auto operator<=>(const FileId&) const = default;
};

/// A regular file, mapped read-only, so that only the pages that are read cost memory.
/// Copies share the mapping.
class MappedFile {
 public:
  enum class Use {
    lasting,
    /// One of many that are dropped at once. If it is small it is copied instead, because to unmap
    /// it would take longer, and would interrupt every other thread.
    brief,
  };

  /// An Error if the file cannot be read. A FIFO or a device is refused without waiting.
  explicit MappedFile(const fs::path& path);

  /// The same without an Error: on failure `error` is an errno and the file reads as empty.
  MappedFile(const fs::path& path, int& error, Use use = Use::lasting);

  std::string_view bytes() const { return {mapping_.get(), size_}; }
  FileId id() const { return id_; }

  /// Gives back the memory of what has been read. The bytes stay valid.
  void release_pages() const;

 private:
  int map(const fs::path& path, Use use);
  bool copy(int descriptor, std::size_t size);

  std::shared_ptr<const char> mapping_;
  std::size_t size_ = 0;
  FileId id_;
  bool is_copy_ = false;
};

}  // namespace underpin
