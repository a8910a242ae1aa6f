#pragma once

#include "repair/project.h"

namespace underpin {

/// A command that has passed with some repairs. `keep` runs it again.
struct Proof {
  Strings layer_ids;
  Strings command;
  fs::path folder;
  /// Those that chose its programs and its Python. One that was unset is empty.
  Environment::Variables variables = {};

  static Proof here(Strings command, const Environment& environment);

  /// With the folder and the variables that it had.
  Environment restore(Environment environment) const;
};

using Proofs = std::vector<Proof>;

// They are stored outside the project: a command may hold secrets, and none may come with a clone.

/// Makes `command` the proof of each of `layers` that has none. It does nothing if that cannot be
/// stored.
void note_proof(const Strings& command, const Layers& layers, const Project& project,
                const Environment& environment);

/// In the order in which they were noted.
Proofs proofs_of(const Layers& layers, const Project& project, const Environment& environment);

}  // namespace underpin
