#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/need.h"
#include "system/files.h"
#include "system/tree_search.h"

namespace underpin {

inline constexpr std::size_t largest_cmake_file = 4'000'000;

/// The entries of a build folder's CMakeCache.txt; none if it has no such file.
using CmakeCache = std::map<std::string, std::string, std::less<>>;
CmakeCache read_cmake_cache(const fs::path& build_folder);

/// A command in a project's CMake files.
struct CmakeCall {
  fs::path file;
  std::size_t line = 0;
  std::string name;  ///< in lower case
  Strings arguments;
  /// The conditions of the if() blocks around it, outermost first; "NOT (...)" in an else().
  Strings conditions;
};

/// The calls of one file that define a target or an option, or look for or read a file, in order.
std::vector<CmakeCall> parse_cmake(std::string_view text, const fs::path& file);

/// The files that a call such as find_library(VARIABLE NAMES z zlib) looks for, less those whose
/// names are computed.
Needs sought_by(const CmakeCall& call);

bool is_cmake_file(const fs::path& file);

/// Visits a project's files, shallowest first, less those in hidden folders and build folders.
/// Returns false if there were too many to visit all.
bool walk_sources(const fs::path& top, const std::function<void(const fs::path& file)>& visit);

/// Those of these files that have a wanted name, however much data lies beside them.
TreeContents find_sources(const fs::path& top,
                          const std::function<bool(std::string_view name)>& is_wanted);

/// A project's CMake files as text. Nothing is evaluated, so names that are computed are not seen.
class CmakeProject {
 public:
  explicit CmakeProject(const fs::path& source_folder);

  /// False if the folder is so large that a part of it was not searched.
  bool is_whole() const { return is_whole_; }

  std::optional<CmakeCall> definition_of_target(const std::string& target) const;

  /// The include() and add_subdirectory() calls that lead to `file`, innermost first.
  std::vector<CmakeCall> route_to(const fs::path& file) const;

  std::optional<CmakeCall> option_called(const std::string& name) const;

  /// The calls of find_path(), find_file(), find_library() and find_program().
  std::vector<CmakeCall> searches() const;

  /// The project's scripts whose text has `word`, shallowest first.
  Paths scripts_with(const std::string& word) const;

 private:
  std::optional<CmakeCall> call_that_reads(const fs::path& file) const;

  fs::path top_;
  std::vector<CmakeCall> calls_;
  Paths scripts_;
  bool is_whole_ = true;
};

}  // namespace underpin
