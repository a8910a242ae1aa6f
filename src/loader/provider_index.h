#pragma once

#include <cstdint>
#include <mutex>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "loader/library_files.h"
#include "loader/process.h"

namespace underpin {

/// Narrows many files down to those that may have what a process lacks, so that a search among them
/// for each of many failures takes linear time. The caller still has to check each answer.
///
/// An index costs a look at every symbol, which a few searches do not repay. So at first every
/// answer is all of the files. Threads may share it.
class ProviderIndex {
 public:
  enum class Kind {
    libraries,
    programs,  ///< they export little, and each check opens the file anew
  };

  ProviderIndex(LibraryFiles& files, Kind kind, Strings paths = {});

  void add(std::string path);
  std::size_t size() const;

  // Both answer in the order in which the files were added.
  Strings may_solve(const Problem& problem);
  Strings may_define(const std::vector<std::string_view>& symbols);

 private:
  /// From the hash of a name to the places in `paths_` of the files that have it.
  struct Index {
    using NamesIn = std::vector<std::string_view> (*)(const ElfFile&);

    NamesIn names_in;
    std::size_t files_read = 0;
    std::unordered_multimap<std::uint32_t, std::size_t> places = {};
    std::vector<std::size_t> unreadable = {};
  };

  Strings look_up(Index& index, const std::vector<std::string_view>& names);
  void update(Index& index);

  LibraryFiles& files_;
  mutable std::mutex lock_;
  Strings paths_;
  std::size_t checks_before_indexing_;
  Index sonames_;
  Index exports_;
};

}  // namespace underpin
