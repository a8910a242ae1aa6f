#pragma once

#include <functional>

#include "repair/layer.h"
#include "system/environment.h"

namespace underpin {

/// The folder that a set of repairs belongs to.
class Project {
 public:
  /// The nearest folder, from the current one upwards, that has .underpin/repairs.toml; if there is
  /// none, the current folder. The search ends at the root of a repository, and below a folder that
  /// holds everyone's projects. Nothing is created until a layer is added.
  static Project around_here();

  /// The same from another folder.
  static Project around(const fs::path& folder);

  /// Visits the files of the project under `top`, and none of another project that lies below it.
  /// Hidden folders are left out.
  static void visit_files(const fs::path& top, const std::function<void(const fs::path&)>& visit);

  explicit Project(fs::path root) : root_(std::move(root)) {}

  const fs::path& root() const { return root_; }
  fs::path repairs_file() const { return root_ / ".underpin/repairs.toml"; }

  Layers layers() const;

  bool can_change() const;

  /// Reads, edits and writes the list in one step, safe against another underpin and a crash.
  /// An empty list removes .underpin.
  void change(const std::function<void(Layers&)>& edit) const;

  /// Lets Git see the repairs file, which is hidden from it until then.
  void share() const;

  /// Approves the layers and adds them, each in place of one for its finding that has lost its
  /// packages.
  void record(const Layers& repairs, const Environment& environment) const;

  /// The projects in which this user has made or approved a repair. Some may be gone.
  static std::vector<Project> all_known(const Environment& environment);

  /// A repairs file can come with a clone and can make any command load any code. So a layer is
  /// used only if this user has made or approved it in this folder, which is noted outside it.
  bool is_approved(const Layer& layer, const Environment& environment) const;
  void approve(const Layer& layer, const Environment& environment) const;

 private:
  fs::path approval_file(const Layer& layer, const Environment& environment) const;

  fs::path root_;
};

}  // namespace underpin
