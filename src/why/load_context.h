#pragma once

#include <string>

#include "loader/loader.h"
#include "model/finding.h"
#include "supply/supplier.h"

namespace underpin {

/// A path as messages spell it: tidy, and relative if it lies in the current folder.
std::string shown_path(const fs::path& path, const Root& root);

/// A process that is being explained, and the words for what is in it.
struct LoadContext {
  const Process& process;
  Loader& loader;
  Supplier& supplier;

  const Root& root() const { return loader.root(); }
  std::string shown(const fs::path& path) const { return shown_path(path, root()); }
  std::string name_of(ObjectId id) const;

  /// "the RUNPATH of bin/app".
  std::string rule_text(Rule rule, ObjectId owner) const;

  /// "lib/libz.so.1, found through the RUNPATH of bin/app".
  std::string provenance(ObjectId id) const;

  /// "needed by lib/libb.so, which bin/app loads".
  std::string needed_by(ObjectId id) const;

  /// The library `name`, as `user` needs it. Its importer is the file that was started or opened.
  Need need_of(ObjectId user, const std::string& name) const;

  /// The files that are called like a library which `user` has got, nearest first.
  Paths other_copies(ObjectId user, const std::string& name) const;

  /// Why `copy` could not take that library's place, as the end of a sentence that starts with its
  /// path. Nothing if it could.
  std::optional<std::string> objection(const fs::path& copy, ObjectId user) const;

  /// How to make the process use a copy to which there is no objection.
  Remedy preload(const fs::path& copy) const;

  /// How to stop LD_LIBRARY_PATH or LD_PRELOAD from leading to `file`. Nothing if neither does.
  std::optional<Remedy> remove_from_variable(const Candidate& file) const;
};

// One finding for each kind of problem. It also covers the later problems that have the same cause.
Finding finding_for(const LoadContext& context, ObjectId user, const MissingLibrary& missing);
Finding finding_for(const LoadContext& context, ObjectId user, const BrokenFile& broken);
Finding finding_for(const LoadContext& context, ObjectId user, const MissingInterpreter& missing);
Finding finding_for(const LoadContext& context, ObjectId user, const MissingVersion& missing);
Finding finding_for(const LoadContext& context, ObjectId user, const UndefinedSymbol& symbol);
Finding finding_for(const LoadContext& context, ObjectId user, const CpuTooOld& cpu);

/// The same where more of the files that need the library are known than this process has.
Finding explain_missing_library(const LoadContext& context, ObjectId user,
                                const MissingLibrary& missing, Need need);

}  // namespace underpin
