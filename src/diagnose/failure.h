#pragma once

#include <memory>

#include "base/escape.h"
#include "base/text.h"
#include "model/clue.h"
#include "model/miss.h"
#include "supply/package_lookup.h"
#include "supply/supplier.h"
#include "system/environment.h"
#include "system/process.h"

namespace underpin {

/// The words of a command, also those inside the argument of `sh -c` or `python -c`.
Strings words_of_command(const Strings& command);

/// A command that failed, and all that is known of the run. Of a log that was given to `explain`,
/// neither the command nor its ending is known.
struct Failure {
  Strings command;
  Environment environment;       ///< what it ran with
  Environment user_environment;  ///< the same without repairs
  Ending ending;
  LogReading log;
  /// How many processes the kernel killed for memory meanwhile, if that can be told.
  std::optional<std::uint64_t> memory_kills = {};
  Misses misses = {};        ///< none if the run was not watched
  fs::path moved_file = {};  ///< see last_moved_file()
  mutable std::shared_ptr<Supplier> made_supplier = {};
  mutable std::shared_ptr<PackageLookup> lookup = {};

  /// One for all checks, so that the machine is searched once.
  Supplier& supplier() const;

  /// Unless one was given, it uses no network.
  PackageLookup& packages() const;

  /// Where this machine keeps such files, likeliest first.
  Paths likely_folders(Need::Kind kind) const {
    return supplier().copies().places().folders_for(kind);
  }

  /// Empty if the command is not known.
  std::string fix_command() const {
    return command.empty() ? "" : "underpin fix -- " + shell_join(command);
  }

  /// What the log has told under this name; see the role `fact` in docs/signatures.md.
  std::string fact(std::string_view name) const { return log.latest(name); }

  /// The folder that the command first goes to, with `cd`, `-C` or `--build`; empty if none.
  fs::path folder_entered() const;

  /// The files that a relative path may mean, from here or from that folder.
  Paths files_called(const std::string& path) const;

  Strings words() const { return words_of_command(command); }
};

}  // namespace underpin
