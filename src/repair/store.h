#pragma once

#include <memory>
#include <string>

#include "packages/package.h"
#include "packages/unpack.h"
#include "pins/holders.h"
#include "repair/launchers.h"
#include "system/lock.h"

namespace underpin {

/// What layers need on disk, in the user's cache. An entry is named by a hash of what it is made
/// from. It is built under a temporary name and then renamed, so it is there whole or not at all.
///
///     trees/HASH      one of the distribution's packages, unpacked and unchanged
///     prefixes/HASH   a project's prefix, laid out from trees. It is named by the project's folder
///                     instead, so that its path stays while it grows.
///     packages/HASH   a set of packages in a prefix of their own; or a link to a built release
///     views/HASH      symlinks to chosen entries of one folder
///     copies/HASH     a library with its $ORIGIN written out, for a view
///     launchers/HASH  scripts that stand in for a compiler or a build tool
///     holders/HASH    a project, and the entries that its repairs used last
///     places/HASH     a folder outside a project that may have files which were built there
class Store {
 public:
  explicit Store(const Environment& environment);

  /// Held while a package manager's state or the work folder is in use. Throws Interrupted.
  FileLock lock(const Progress& progress) const;

  /// `site` is empty unless they lie over a Python's folder of packages.
  fs::path prefix_of(const Packages& packages, const fs::path& site = {}) const;
  bool has(const Packages& packages, const fs::path& site = {}) const {
    return is_folder(prefix_of(packages, site));
  }

  /// Downloads, verifies and unpacks `packages`, unless the store has them.
  void add(const Packages& packages, PackageSource& source, const Progress& progress) const;

  /// The same for conda's packages, as a layer over `site`.
  void add_over(const fs::path& site, const Packages& packages, PackageSource& source,
                const Progress& progress) const;

  /// The same for packages that `unpack` puts into a draft of the layer.
  void add_over(const fs::path& site, const Packages& packages, const Progress& progress,
                const std::function<void(const fs::path& draft)>& unpack) const;

  PackageTree tree_of(const Package& package) const;

  /// Those of `packages` that have no tree.
  Packages without_tree(Packages packages) const;

  /// Downloads, verifies and unpacks those.
  void add_trees(const Packages& packages, PackageSource& source, const Progress& progress) const;

  /// Takes an entry from another store, if that has it. Only one that does not name its own path.
  void copy_entry(const fs::path& entry, const Store& other) const;
  void copy_trees(const Packages& packages, const Store& other) const;

  fs::path prefix_of_project(const fs::path& project_root) const;

  /// Held by whoever changes the project's prefix, and by a fix while it tries new packages there.
  FileLock lock_prefix(const fs::path& project_root, const std::function<void()>& on_wait) const;

  /// The hashes of the packages that the project's prefix has.
  Strings hashes_in_prefix(const fs::path& project_root) const;

  /// Makes the project's prefix have `packages`, from their trees, and no others.
  void lay_out(const fs::path& project_root, const Packages& packages) const;

  /// Makes `built` the prefix of `packages`.
  void link(const Packages& packages, const fs::path& built, const Progress& progress) const;

  /// A folder that has only the entries `names` of `folder`. It is made again when they change.
  /// Unless `as` is empty, it gives what each is called there.
  fs::path view(const fs::path& folder, const Strings& names, const Strings& as = {}) const;

  fs::path folder_of(const Launchers& launchers) const;

  /// Held by a fix while it tries entries that no project has recorded yet.
  std::unique_ptr<InUseMark> mark_in_use() const { return std::make_unique<InUseMark>(root_); }

  /// An Error while a fix has the store in use.
  FileLock exclude_fixes() const { return InUseMark::exclude_all(root_, "a fix"); }

  /// Their files are repairs.toml, and their entries KIND/HASH.
  Holders holders() const { return {root_ / "holders", 2}; }

  const fs::path& root() const { return root_; }
  Paths entries() const;

  /// The paths elsewhere that an entry is of no use without.
  Paths needed_by(const fs::path& entry) const;

  void remove(const Paths& unused, const Progress& progress) const;

 private:
  fs::path target_for_view(const fs::path& file) const;

  std::vector<PackageTree> trees_of(const Packages& packages) const;

  Environment environment_;
  fs::path root_;
};

/// In the packages' order.
Strings hashes_of(const Packages& packages);

}  // namespace underpin
