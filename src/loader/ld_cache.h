#pragma once

#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "loader/glibc.h"

namespace underpin {

/// /etc/ld.so.cache, the sorted list of sonames and paths that ldconfig writes. A file that is
/// absent or corrupt is an empty list, as it is for the loader.
class LdCache {
 public:
  LdCache() = default;

  /// Reads bytes that the caller keeps alive.
  explicit LdCache(Bytes file);

  /// The one path that the loader tries. If that file is gone, no other entry gets a turn.
  std::optional<std::string_view> find(std::string_view soname, const Glibc& glibc) const {
    return find(soname, glibc, glibc.kernel);
  }

  /// The same under another kernel. Without one, ABI tags play no part.
  std::optional<std::string_view> find(std::string_view soname, const Glibc& glibc,
                                       std::optional<Kernel> kernel) const;

 private:
  struct Entry {
    std::int32_t flags = 0;
    std::uint32_t soname = 0;
    std::uint32_t path = 0;
    Kernel kernel;  ///< from the file's ABI tag
    std::uint64_t capabilities = 0;
  };

  Entry entry(std::uint64_t index) const;
  std::string_view text(std::uint32_t offset) const;
  void use_entries(Bytes entries, std::uint32_t count, std::size_t entry_size, Bytes strings);

  Bytes entries_;
  Bytes strings_;
  std::uint64_t count_ = 0;
  std::size_t entry_size_ = 0;
  bool has_old_format_ = false;
};

}  // namespace underpin
