#pragma once

#include <memory>
#include <optional>

#include "pins/holders.h"
#include "pins/inputs.h"
#include "system/environment.h"
#include "system/lock.h"

namespace underpin {

/// Built dependencies, in the user's cache and shared by all checkouts.
///
///     entries/NAME-VERSION-KEY    an installation prefix; it counts once it has its inputs file
///     sources/SHA256              a verified archive
///     logs/ENTRY.log              the output of the latest build
///     locks/ENTRY                 held while the entry is being built
///     in-use/NUMBER               held by a sync that is at work
///     work/ENTRY/                 the source and build tree, kept only after a failure
///     holders/HASH                the path of a file, and the entries that it relies on
///     compilers/HASH              what a compiler has said of its version
class PinStore {
 public:
  explicit PinStore(const Environment& environment);

  fs::path prefix(const std::string& entry) const { return root_ / "entries" / entry; }
  fs::path source(const std::string& sha256) const { return root_ / "sources" / sha256; }
  fs::path log(const std::string& entry) const { return root_ / "logs" / (entry + ".log"); }
  fs::path lock(const std::string& entry) const { return root_ / "locks" / entry; }
  fs::path work(const std::string& entry) const { return root_ / "work" / entry; }
  fs::path compilers() const { return root_ / "compilers"; }

  static fs::path inputs_file(const fs::path& prefix) { return prefix / ".underpin-inputs"; }
  bool has(const std::string& entry) const { return is_file(inputs_file(prefix(entry))); }

  Strings entries() const;

  /// Nothing if the entry is gone or its record is damaged.
  std::optional<BuildInputs> inputs_of(const std::string& entry) const;

  /// Makes the tree `draft` the entry, in one step. The caller holds the entry's lock.
  void add(const std::string& entry, const fs::path& draft, const BuildInputs& inputs) const;

  /// The manifests and CMake build folders that rely on entries.
  Holders holders() const { return {root_ / "holders", 1}; }

  /// Release 0.1.0 kept the values of passed-on variables, and logs that anyone could read.
  void remove_old_secrets() const;

  /// All that takes room: entries, sources, and the work of failed builds.
  Paths contents() const;

  /// The entries that the one at `prefix` depends on, and the archives from which it can be built
  /// again.
  Paths needed_by(const fs::path& prefix) const;

  /// Held by a sync until its holder has the entries. Null if the store is read-only.
  std::unique_ptr<InUseMark> mark_in_use() const;

  /// An Error while a sync has the store in use.
  FileLock exclude_syncs() const { return InUseMark::exclude_all(root_, "a sync"); }

  /// Takes some of `contents()`.
  void remove(const Paths& unused) const;

 private:
  std::optional<BuildInputs> stored_inputs_of(const std::string& entry) const;

  fs::path root_;
};

}  // namespace underpin
