#include "diagnose/needs/look_ahead.h"

#include "builds/declared.h"
#include "diagnose/needs/absence.h"
#include "diagnose/needs/features.h"
#include "diagnose/needs/names.h"
#include "knowledge/providers.h"

namespace underpin {
namespace {

constexpr std::size_t most_needs_named = 6;

/// The compiler or linker has stopped the build, so the configure step has had all that it needs.
bool is_past_configuring(const Finding& finding) {
  return !finding.evidence.empty() &&
         (contains_text(finding.evidence.front().text, ": fatal error: ") ||
          contains_text(finding.evidence.front().text, "ld: cannot find"));
}

Needs foreseen_needs(const Finding& finding, const Failure& failure) {
  Needs needs = needs_of_features(failure);
  const Strings words = failure.words();
  if (BuildOptions(words).names_own_places() || is_past_configuring(finding)) {
    return needs;
  }
  for (const Declared& one : declared_for_command(words)) {
    if (one.is_required && is_absent(one.need, failure) &&
        !failure.packages().package_with(one.need).empty()) {
      needs.push_back(one.need);
    }
  }
  return needs;
}

/// An MPI and a CUDA are chosen with more care, when their turn comes.
bool can_come_along(const Need& need) {
  return !provider_of(need).is_advice_only() && need.name != "mpi.h" && need.name != "nvcc";
}

}  // namespace

void look_ahead(Finding& finding, const Failure& failure) {
  auto* unpack = finding.first_action<UnpackPackage>();
  if (unpack == nullptr || unpack->need.kind == Need::Kind::library) {
    return;
  }
  try {
    Strings labels;
    for (const Need& need : foreseen_needs(finding, failure)) {
      if (bare_stem_of(need.name) == bare_stem_of(unpack->need.name) || !can_come_along(need) ||
          contains(labels, need.label())) {
        continue;
      }
      add_companion(*unpack, need, failure);
      labels.push_back(need.label());
    }
    if (!labels.empty()) {
      finding.observe(format("the build also asks for {}", join_first(labels, most_needs_named)));
    }
  } catch (const std::runtime_error& obstacle) {
    finding.observe(format("the project's build files were not read: {}", obstacle.what()));
  }
}

}  // namespace underpin
