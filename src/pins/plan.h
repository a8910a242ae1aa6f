#pragma once

#include "pins/pin_store.h"
#include "pins/recipe.h"

namespace underpin {

/// A recipe, bound to this machine's compilers and to a place in the store.
struct PlannedPin {
  Recipe recipe;
  BuildInputs inputs;
  /// What the build sees of the user's variables. Those that can change the result are in `inputs`.
  Environment environment;
  /// Those that the recipe asks for. They may be tokens, so `inputs` has only their hashes.
  Environment::Variables passed_on;
  std::string entry;
  fs::path prefix;
  /// By name, indirect ones too.
  std::map<std::string, fs::path> dependency_prefixes;
};

using PlannedPins = std::vector<PlannedPin>;

/// `recipes` are in build order.
PlannedPins plan_pins(const Recipes& recipes, const Environment& user, const PinStore& store);

/// Why the store lacks `pin`: how it differs from the entry of its name that is among `last_used`,
/// or else from the most similar one.
Strings reasons_to_build(const PlannedPin& pin, const PinStore& store, const Strings& last_used);

}  // namespace underpin
