#pragma once

#include "keep/installs.h"
#include "keep/record.h"
#include "repair/built_files.h"
#include "repair/proofs.h"

namespace underpin {

struct KeepRequest {
  Strings command = {};  ///< unless it is empty, it is the proof in place of the recorded ones
  bool reruns = true;
  fs::path environment = {};  ///< whose activation sets the variables, if not the one in use
  std::string kernel = {};    ///< the name of a Jupyter kernel that sets them instead
};

/// What `keep` would do, worked out far enough to ask the user.
struct KeepPlan {
  Layers layers;      ///< all that the project has
  Environment plain;  ///< the user's, without any repair
  Layers usable;      ///< those that `exec` uses now, as it uses them
  KeepRecord before;
  KeepRecord after;  ///< it lacks the ways back of the new installs

  std::vector<Install> installs = {};
  Layers copied = {};  ///< newly, into the kept folder
  Hooks new_hooks = {};
  Strings variables = {};  ///< that the kept script changes; a limit counts as one
  Proofs proofs = {};
  DependentFiles built_files = {};

  /// Installs the distribution's packages that are only copied. Empty if there are none.
  std::string root_command = {};
  /// Why it cannot be carried out; empty if it can.
  std::string obstacle = {};

  bool changes_something() const {
    return before.is_unfinished || after.layers != before.layers || !installs.empty() ||
           !new_hooks.empty();
  }
};

/// `layers` are approved. Throws Error.
KeepPlan plan_keeping(const KeepRequest& request, const Layers& layers, const Project& project,
                      const Environment& environment);

}  // namespace underpin
