#pragma once

#include "repair/project.h"

namespace underpin {

struct KeptLayer {
  std::string id;
  /// The prefix in which its packages are installed. Empty if they are copied, or if it has none.
  fs::path installed_at = {};

  bool operator==(const KeptLayer&) const = default;
};

/// Something that sets the kept variables when it is used.
struct Hook {
  enum class Kind {
    venv,    ///< `place` is a virtual environment
    conda,   ///< a conda environment
    kernel,  ///< the folder of a Jupyter kernel
  };

  Kind kind = Kind::venv;
  fs::path place;
  fs::path python = {};  ///< that a kernel starts

  bool operator==(const Hook&) const = default;
};

using Hooks = std::vector<Hook>;

/// How to undo one install.
struct WayBack {
  fs::path prefix;
  Strings commands;  ///< for a shell
  /// What the install has left. If one is gone, the user has changed those packages since.
  Strings records = {};

  bool operator==(const WayBack&) const = default;
};

/// What `keep` has done for a project, and how to go back. docs/formats.md describes its file.
struct KeepRecord {
  std::vector<KeptLayer> layers = {};
  Hooks hooks = {};
  std::vector<WayBack> ways_back = {};  ///< oldest first
  /// A `keep` or an `undo` is running, or was stopped.
  bool is_unfinished = false;

  /// An empty one if nothing is kept. An Error if it cannot be read.
  static KeepRecord load(const Project& project, const Environment& environment);
  void save(const Project& project, const Environment& environment) const;

  bool is_empty() const { return layers.empty() && ways_back.empty() && !is_unfinished; }

  /// Null unless that layer is kept.
  const KeptLayer* find(const std::string& id) const;

  /// Forgets, and returns, those of `recorded` whose packages the environment no longer has.
  Layers drop_lost_installs(const Layers& recorded);

  /// `recorded` as they act now: a layer whose packages are installed uses those.
  Layers apply_to(Layers recorded) const;

  /// The same for the kept ones alone.
  Layers kept_of(Layers recorded) const;
};

}  // namespace underpin
