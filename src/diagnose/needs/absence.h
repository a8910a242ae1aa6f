#pragma once

#include "diagnose/failure.h"
#include "model/finding.h"

namespace underpin {

/// Whether the file is nowhere that its tool looks, and is one that may be supplied. `python` is
/// asked for a module; by default it is the build's.
bool is_absent(const Need& need, const Failure& failure, const std::string& python = "");

/// Whether a tool looks for it unasked in any project, as libstdc++ does for TBB.
bool is_routine(const Miss& miss);

/// Has the repair take `need` too, with what always comes with that.
void add_companion(UnpackPackage& unpack, const Need& need, const Failure& failure);

/// A miss that the machine confirms.
struct Absence {
  Miss miss;
  std::string package;  ///< of the distribution, that has the file; may be empty

  /// "pkg-config looked for libpcre2-8.pc in 4 folders; libpcre2-dev has it".
  std::string account() const;

  /// Whether the tool that looked is one that variables lead to a prefix.
  bool heeds_variables() const;

  /// The error that it is, with the ways to supply the file.
  Finding finding(const Failure& failure) const;
};

using Absences = std::vector<Absence>;

/// Those of the run's misses that are `wanted`, in order. Only for these is a package looked up.
Absences find_absences(const Failure& failure, const std::function<bool(const Miss&)>& wanted);

}  // namespace underpin
