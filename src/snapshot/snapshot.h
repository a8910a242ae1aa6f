#pragma once

#include "doctor/checkup.h"
#include "why/why.h"

namespace underpin {

struct LoadedLibrary {
  std::string name;
  std::string folder;  ///< in which the loader finds it; empty if it finds none
  std::string file;    ///< the name behind any links, which often has the full version
  std::string build_id;

  static LoadedLibrary at(std::string name, const fs::path& path);
};

/// A target of `why`, with every library that it or a file in it loads.
struct LoadedTarget {
  std::string name;  ///< the module of an import, or else a path
  bool loads = true;
  std::string build_id;
  std::vector<LoadedLibrary> libraries;
};

/// What `snapshot` was asked, so that `diff` can ask it of another machine.
struct SnapshotQuestion {
  Strings targets;
  Strings imports;
  std::string python;
  std::string project = {};  ///< the label of the profile that was checked too
};

/// What one Python has of the modules that the profiles name.
struct PythonSurvey {
  fs::path python;
  NeedSearch search;
};

/// What is installed of all that the known profiles need.
struct Supplies {
  /// "KIND:NAME", separated by spaces. Only of these does a missing entry mean that it is absent.
  std::string sought;
  InstalledItems installed;
  std::vector<PythonSurvey> pythons;

  bool has_sought(const std::string& key) const {
    return contains_text(format(" {} ", sought), format(" {} ", key));
  }
};

/// A machine at one moment, as a plain value.
struct Snapshot {
  std::string made_by;  ///< underpin's version
  std::string taken;
  std::string node;
  int cpu_level = 1;  ///< the N of x86-64-vN
  Limit locked_memory;
  Machine machine;
  SnapshotQuestion question;
  std::vector<LoadedTarget> targets;
  Strings refusals;  ///< for each target that is absent or cannot be judged, why
  Supplies supplies;
  Findings load_findings;     ///< of `why`
  Findings machine_findings;  ///< of `doctor`

  /// Both, errors first.
  Findings findings() const;
};

/// How Supplies::sought spells it.
std::string search_key(Prerequisite::Kind kind, const std::string& name);

/// It still holds secrets: see masked(). The findings include those for `project`.
Snapshot take_snapshot(const SnapshotQuestion& question,
                       const std::optional<ProjectTarget>& project, const Prober& prober);

/// What `doctor` says of the snapshot's machine. An Error if the project needs something that the
/// snapshot did not look for.
Checkup check_up_snapshot(const std::optional<ProjectTarget>& project, const Snapshot& snapshot);

}  // namespace underpin
