#include "repair/source_build.h"

#include "pins/built_in.h"
#include "pins/sync.h"
#include "repair/store.h"

namespace underpin {
namespace {

Error build_failure(const Recipe& recipe, const Finding& cause) {
  Strings parts = {format("{} was not built: {}", recipe.title(), cause.summary)};
  for (const Evidence& evidence : cause.evidence) {
    if (!evidence.log_line) {
      parts.push_back(evidence.text);
    }
  }
  if (!cause.remedies.empty()) {
    parts.push_back(cause.remedies.back().summary);
  }
  return Error(join(parts, "; "));
}

}  // namespace

std::optional<Recipe> recipe_that_supplies(const Need& need, const Environment& environment) {
  if (need.kind != Need::Kind::library) {
    return std::nullopt;
  }
  std::vector<KnownRecipe> fitting = recipes_for_repairs(environment);
  std::erase_if(fitting, [&](const KnownRecipe& known) {
    return !contains(known.sonames, need.name) ||
           (!need.mpi_abi.empty() && known.abi != need.mpi_abi);
  });
  // libmpi.so.12 has two ABIs, and a guess between them would load and then crash.
  if (fitting.empty() ||
      std::ranges::count(fitting, fitting.front().abi, &KnownRecipe::abi) != std::ssize(fitting)) {
    return std::nullopt;
  }
  return fitting.front().recipe;
}

Package package_of(const Recipe& recipe) {
  return {Origin::source, recipe.name, recipe.version, format("{}-{}", recipe.name, recipe.version),
          recipe.mirrors.front().sha256};
}

Recipe recipe_of(const Package& package, const Environment& environment) {
  for (const KnownRecipe& known : recipes_for_repairs(environment)) {
    if (known.recipe.name == package.name && package_of(known.recipe).sha256 == package.sha256) {
      return known.recipe;
    }
  }
  throw Error(format("no recipe on this machine builds {} {} from the same source", package.name,
                     package.version));
}

void build_release(const Recipe& recipe, const Environment& environment, const Progress& progress) {
  const Store store(environment);
  if (store.has({package_of(recipe)})) {
    return;
  }
  const auto in_use = store.mark_in_use();
  SyncOptions options(environment);
  options.progress = progress;
  const SyncResult result = sync_pins({recipe}, "", SyncGoal::build, options);
  if (!result.findings.empty()) {
    throw build_failure(recipe, result.findings.front());
  }
  store.link({package_of(recipe)}, result.pins.front().prefix, progress);
}

}  // namespace underpin
