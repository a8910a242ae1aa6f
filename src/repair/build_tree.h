#pragma once

#include "base/progress.h"
#include "repair/layer.h"
#include "repair/project.h"

namespace underpin {

// A build folder remembers what it found and what it has made. These keep it in step with a layer.
// TrialRecord calls them in an order that a kill at any moment does not harm.

/// Takes the entries that the layer forgets out of the CMake cache, after noting them in a journal,
/// and dates the stale files back so that the build makes them again.
void prepare_build_tree(const Layer& layer, const Project& project, const Environment& environment);

/// Puts those entries back, and makes the project's caches forget the layer's paths in the store.
/// It may be repeated until the journal is dropped. `warn` hears of a damaged journal.
void restore_build_tree(const Layer& layer, const Project& project, const Environment& environment,
                        const Progress& warn);

/// Makes the project's CMake and Meson folders look again for what they have found under `paths`.
void forget_paths(const Strings& paths, const Project& project, const Environment& environment);

void drop_journal(const Layer& layer, const Project& project, const Environment& environment);

/// Makes any build take the file for out of date. Nothing is deleted, so a file that no rule can
/// make again is none the worse.
void date_back(const fs::path& file);

}  // namespace underpin
