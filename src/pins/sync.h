#pragma once

#include "base/names.h"
#include "pins/options.h"
#include "pins/recipe.h"
#include "system/lock.h"

namespace underpin {

/// How far a sync goes with what the store lacks.
enum class SyncGoal { plan, fetch, build };

enum class PinState { absent, fetched, built, present, failed };

inline constexpr auto pin_state_names = make_names<PinState>({{PinState::absent, "absent"},
                                                              {PinState::fetched, "fetched"},
                                                              {PinState::built, "built"},
                                                              {PinState::present, "present"},
                                                              {PinState::failed, "failed"}});

struct SyncedPin {
  Recipe recipe;
  fs::path prefix;
  fs::path log;
  PinState state = PinState::absent;
  Strings reasons = {};      ///< why the store did not have it
  Paths library_files = {};  ///< one for each of the recipe's libraries, once it is installed
};

struct SyncResult {
  std::vector<SyncedPin> pins;
  Findings findings;  ///< why it stopped, if it did
  /// Keeps the entries from a cleaning, while the caller writes the holder or links to them.
  std::unique_ptr<InUseMark> in_use;
};

/// Brings `recipes`, which are in build order, into the store. All sources are fetched before the
/// first build starts. The entries count as in use for as long as the file `holder`, if one is
/// given, exists, in place of those of the same names that it used before. Throws Error and
/// Interrupted.
SyncResult sync_pins(const Recipes& recipes, const fs::path& holder, SyncGoal goal,
                     const SyncOptions& options);

}  // namespace underpin
