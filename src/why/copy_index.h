#pragma once

#include <map>
#include <set>
#include <string>

#include "loader/loader.h"

namespace underpin {

/// The libraries in the usual places of a machine or a root, by file name. It looks only when it is
/// first asked, which is after something has failed.
class CopyIndex {
 public:
  explicit CopyIndex(const Loader& loader) : loader_(loader) {}

  /// The distinct files called `name`, nearest to `user` first. Its surroundings are searched too.
  Paths copies(const std::string& name, const fs::path& user);

  /// The files whose name differs from `name` in the version alone.
  Paths other_versions(const std::string& name, const fs::path& user);

  /// Has it look under these folders of a Python too.
  void include(const Paths& site_folders) { site_folders_ = site_folders; }

 private:
  void look_around(const fs::path& user);
  void add_tree(const fs::path& top, std::size_t most_entries);
  void add_folder(const fs::path& folder);
  void add_file(const fs::path& file);
  Paths nearest_first(Paths files, const fs::path& user) const;

  const Loader& loader_;
  Paths site_folders_;
  bool has_usual_places_ = false;
  std::set<fs::path> trees_;
  std::set<fs::path> folders_;
  std::map<std::string, Paths> by_name_;
};

}  // namespace underpin
