#pragma once

#include <map>
#include <optional>
#include <set>

#include "machine/places.h"
#include "system/root.h"

namespace underpin {

/// A file that would be found as `file_name` if `folder` were on the search path.
struct Copy {
  fs::path folder;
  std::string file_name;

  fs::path path() const { return folder / file_name; }
};

using Copies = std::vector<Copy>;

/// The files in `folders` of this machine that have the name that is needed.
Copies find_copies(const Need& need, const Paths& folders);

/// What underpin has unpacked is no copy to offer: it works only with the rest of its layer, and
/// goes when no project uses that.
bool is_in_store(const fs::path& path);

/// The search for the files of a machine or a root that have a needed name. Whether they fit is not
/// judged. It looks only when it is first asked, which is after something has failed, and remembers
/// what it has seen.
class CopySearch {
 public:
  explicit CopySearch(Environment environment, Root root = {})
      : environment_(std::move(environment)), root_(std::move(root)) {}

  /// Those in `first` come first. The surroundings of a library's importer are searched too, and
  /// the copies that are nearest to it come next.
  Copies find(const Need& need, const Paths& first = {});

  /// The libraries whose name differs from the needed one in the version alone.
  Copies other_versions(const Need& need);

  /// Has it look for libraries under these folders of a Python too.
  void include(const Paths& site_folders) { site_folders_ = site_folders; }

  /// The trees in which the search for such a file has reached a limit, so that it may have missed
  /// one.
  Paths trees_cut_short(Need::Kind kind);

  const Places& places();

 private:
  void look_around(const Need& need);
  void add_tree(const fs::path& top, SearchLimit limit = {});
  void add_folder(const fs::path& folder);
  void add_file(const fs::path& file);
  Copies nearest_first(Paths files, const Need& need, std::size_t fixed) const;

  Environment environment_;
  Root root_;
  std::optional<Places> places_;
  Paths site_folders_;
  bool has_usual_places_ = false;
  std::set<fs::path> trees_;
  Paths trees_cut_short_;
  std::set<fs::path> folders_;
  std::map<std::string, Paths> libraries_;  ///< by file name
};

}  // namespace underpin
