#include "diagnose/needs/suspects.h"

#include "base/pattern.h"
#include "knowledge/providers.h"

namespace underpin {
namespace {

/// Among equals the earlier miss stays first, because a project tries what it prefers first. That
/// holds for guesses only within one step: otherwise the later, the likelier.
void sort_by_likelihood(Suspects& suspects) {
  std::ranges::stable_sort(suspects, {}, [](const Suspect& one) {
    const bool is_guess = !one.is_named();
    return std::tuple(one.absence.package.empty(), is_guess, one.in_error != Mention::exact,
                      !one.is_near_the_end(), one.in_error != Mention::by_name,
                      is_guess && one.in_last_probe == Mention::none,
                      is_guess ? one.absence.miss.steps_before_end : 0,
                      !is_common_package(one.absence.package));
  });
}

/// Within one step, as in all of CMake's own searches, only the last few can have ended the run.
bool is_among_the_last(const Miss& miss, const Failure& failure) {
  constexpr std::ptrdiff_t most_misses_after = 40;
  return miss.steps_before_end <= steps_near_the_end &&
         std::count_if(&miss, &failure.misses.back(), [](const Miss& later) {
           return later.steps_before_end <= steps_near_the_end;
         }) <= most_misses_after;
}

/// One search of CMake's may try several names. A package that other searches need anyway is
/// enough.
void drop_other_names(Suspects& suspects) {
  const Suspects all = suspects;
  const auto serves_others = [&](const Suspect& one) {
    return !one.absence.package.empty() && std::ranges::any_of(all, [&](const Suspect& other) {
      return other.absence.package == one.absence.package && other.is_named() &&
             other.absence.miss.variable != one.absence.miss.variable;
    });
  };
  std::erase_if(suspects, [&](const Suspect& one) {
    const std::string& variable = one.absence.miss.variable;
    return !variable.empty() && !serves_others(one) &&
           std::ranges::any_of(all, [&](const Suspect& other) {
             return other.absence.miss.variable == variable && serves_others(other);
           });
  });
}

}  // namespace

Suspects find_suspects(const Failure& failure, const Complaint& complaint, bool may_guess) {
  const Words error(complaint.lines);
  const Words probe({complaint.last_probe});
  Suspects suspects;
  for (const Absence& absence : find_absences(failure, [&](const Miss& miss) {
         const Mention mention = error.mention_of(miss, "");
         // Without pkg-config, a script skips the very search that would show the need.
         return mention >= Mention::by_name || (may_guess && miss.need.name == "pkg-config") ||
                ((may_guess || mention != Mention::none) && is_among_the_last(miss, failure));
       })) {
    const Suspect suspect{absence, error.mention_of(absence.miss, absence.package),
                          probe.mention_of(absence.miss, absence.package)};
    if (absence.package.empty() ? suspect.in_error >= Mention::by_name && suspect.is_near_the_end()
                                : suspect.is_named() || (may_guess && !is_routine(absence.miss))) {
      suspects.push_back(suspect);
    }
  }
  drop_other_names(suspects);
  sort_by_likelihood(suspects);
  Strings packages;
  std::erase_if(suspects, [&](const Suspect& one) {
    const bool is_surplus = contains(packages, one.absence.package) ||
                            (one.absence.package.empty() && !packages.empty());
    if (!is_surplus) {
      packages.push_back(one.absence.package);
    }
    return is_surplus;
  });
  return suspects;
}

bool are_alternatives(const Suspect& one, const Suspect& other, const Complaint& complaint) {
  static const Pattern choice(
      R"((?i)\b(?:n?or|n?either|one of|any of|none of)\b|[a-z]/[a-z]+(?:\s|$))");
  const Need& need = other.absence.miss.need;
  return Words({one.absence.miss.need.name}).mention_of({need}, "") >= Mention::by_name ||
         std::ranges::any_of(complaint.lines, [&](const std::string& line) {
           const Words words({line});
           return choice.found_in(line) &&
                  words.mention_of(one.absence.miss, "") >= Mention::by_name &&
                  words.mention_of(other.absence.miss, "") >= Mention::by_name;
         });
}

}  // namespace underpin
