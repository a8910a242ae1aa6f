#pragma once

#include <optional>
#include <string>

#include "loader/library_files.h"
#include "loader/process.h"
#include "loader/search_path.h"
#include "system/environment.h"

namespace underpin {

Tokens tokens_of(const Process& process, ObjectId object);

/// Where the loader looks for the libraries that `requester` needs:
///
///  1. the RPATH of the requester, of the object that loaded it, and so on up to the program,
///     but none of these if the requester has a RUNPATH;
///  2. LD_LIBRARY_PATH;
///  3. the requester's own RUNPATH, which is never inherited;
///  4. ld.so.cache;
///  5. the default folders, unless the requester was linked with -z nodefaultlib.
SearchPlan plan_search(const Process& process, ObjectId requester, const Environment& environment);

/// One search for one name.
class Search {
 public:
  Search(LibraryFiles& files, const Glibc& glibc) : files_(files), glibc_(glibc) {}

  /// The file at which the search stops, which may be a broken one.
  std::optional<Candidate> follow(const SearchPlan& plan, const std::string& name);

  /// For a name with a slash.
  std::optional<Candidate> open(const std::string& path);

  const std::vector<Candidate>& passed_over() const { return passed_over_; }
  std::size_t places_searched() const { return places_searched_; }

 private:
  std::optional<Candidate> in_folders(const SearchStep& step, const std::string& name);
  std::optional<Candidate> in_cache(const std::string& name, bool allow_default_folders);
  void note_entry_for_newer_kernel(const std::string& name);
  std::optional<Candidate> consider(std::string path, const SearchStep& step);

  LibraryFiles& files_;
  const Glibc& glibc_;
  std::vector<Candidate> passed_over_;
  std::size_t places_searched_ = 0;
  int last_error_ = 0;
};

}  // namespace underpin
