#pragma once

#include "system/moved_folder.h"

namespace underpin {

/// A project's file that relies on entries of a store, as it was when it last used them.
struct Holder {
  fs::path file;
  fs::path folder;  ///< the project's
  Strings entries = {};
  /// By these the project is known again after a move. Release 0.1.0 recorded none.
  std::string folder_identity = {};
  std::string file_hash = {};
  fs::path mount_point = {};
  bool is_forgotten = false;  ///< a cleaning has found that the project is gone

  bool operator==(const Holder&) const = default;

  /// The file, if the project were in that folder.
  fs::path file_in(const fs::path& other) const { return other / file.lexically_relative(folder); }
};

/// Where a holder's project is now. It was deleted if there is no folder and the answer is sure.
struct Whereabouts {
  Paths folders;
  bool is_sure = true;
};

/// A store's records of who uses what. They lie in the store, so that whoever cleans it sees them.
class Holders {
 public:
  /// A project's folder is `depth` levels above its file.
  Holders(fs::path records, int depth) : records_(std::move(records)), depth_(depth) {}

  /// One without entries if there is no record.
  Holder of(const fs::path& file) const;
  bool has_record(const fs::path& file) const { return is_file(record_of(file)); }

  /// A damaged record is left out.
  std::vector<Holder> all() const;

  /// Changes the entries that `file` relies on, safe against another underpin.
  void update(const fs::path& file, const std::function<void(Strings& entries)>& edit) const;

  /// The project is not searched for again.
  void forget(const Holder& holder) const;

  Whereabouts locate(const Holder& holder, MovedFolderSearch& search) const;

 private:
  Strings entries_before_move(const Holder& holder) const;
  fs::path record_of(const fs::path& file) const;
  Holder unrecorded(const fs::path& file) const;
  std::optional<Holder> read(const fs::path& record) const;
  void write(const Holder& holder) const;

  fs::path records_;
  int depth_;
};

}  // namespace underpin
