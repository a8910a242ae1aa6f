#pragma once

#include <deque>
#include <map>

#include "cmake/syntax.h"
#include "system/files.h"

namespace underpin {

struct ProjectFile {
  fs::path path;
  std::string name;  ///< from the top of the project
  std::string text;
  CmakeScript script = {};  ///< empty unless it is a CMake file
};

/// A stretch of a project's file. The ProjectFiles must outlive it.
struct Place {
  const ProjectFile* file = nullptr;
  std::size_t line = 0;
  std::string_view text = {};  ///< points into the file; null where the stretch is not known

  bool is_exact() const { return text.data() != nullptr; }
  std::size_t offset() const { return static_cast<std::size_t>(text.data() - file->text.data()); }
  bool operator==(const Place& other) const {
    return file == other.file && line == other.line && text.data() == other.text.data() &&
           text.size() == other.text.size();
  }
};

/// The command that has the argument in which `place` starts; null if that is not known.
const CmakeCommand* command_at(const Place& place);

/// The files of a project that can hold pins, shallowest first.
class ProjectFiles {
 public:
  explicit ProjectFiles(fs::path top) : top_(std::move(top)) {}
  ProjectFiles(const ProjectFiles&) = delete;
  ProjectFiles& operator=(const ProjectFiles&) = delete;

  /// Adds all such files under the top. An Error if one is unreadable or past a limit.
  void read_all();
  void add(const std::string& name, std::string text);

  const fs::path& top() const { return top_; }
  const std::deque<ProjectFile>& all() const { return files_; }

  const ProjectFile* at(const fs::path& path) const;

  bool has_one_ending_in(const std::string& ending) const;

  /// Null unless just one file's path ends so.
  const ProjectFile* only_one_ending_in(const std::string& ending) const;

 private:
  fs::path top_;
  std::deque<ProjectFile> files_;
  std::map<std::string, const ProjectFile*> by_reversed_path_;
};

}  // namespace underpin
