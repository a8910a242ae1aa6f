#include "diagnose/needs/suspects.h"

#include "diagnose/from_log.h"
#include "diagnose/needs/absence.h"
#include "diagnose/needs/names.h"
#include "knowledge/providers.h"
#include "logs/complaint.h"

namespace underpin {
namespace {

/// One probe of a configure script starts about five programs.
constexpr std::size_t steps_near_the_end = 30;
/// Each may cost a run.
constexpr std::size_t most_suspects = 4;

struct Suspect {
  Absence absence;
  Mention in_error = Mention::none;
  Mention in_last_probe = Mention::none;

  bool is_near_the_end() const { return absence.miss.steps_before_end <= steps_near_the_end; }
  bool is_named() const {
    return in_error >= Mention::by_name || (in_error == Mention::similar && is_near_the_end());
  }
};

using Suspects = std::vector<Suspect>;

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

Suspects find_suspects(const Failure& failure, bool may_guess) {
  const Complaint complaint = complaint_in(failure.log.ending);
  const Words error(complaint.lines);
  const Words probe({complaint.last_probe});
  Suspects suspects;
  for (const Absence& absence : find_absences(failure, [&](const Miss& miss) {
         return is_among_the_last(miss, failure) || error.mention_of(miss, "") >= Mention::by_name;
       })) {
    const Suspect suspect{absence, error.mention_of(absence.miss, absence.package),
                          probe.mention_of(absence.miss, absence.package)};
    if (absence.package.empty() ? suspect.in_error >= Mention::by_name && suspect.is_near_the_end()
                                : suspect.is_named() || may_guess) {
      suspects.push_back(suspect);
    }
  }
  sort_by_likelihood(suspects);
  Strings packages;
  std::erase_if(suspects, [&](const Suspect& one) {
    const bool is_surplus = packages.size() == most_suspects ||
                            contains(packages, one.absence.package) ||
                            (one.absence.package.empty() && !packages.empty());
    if (!is_surplus) {
      packages.push_back(one.absence.package);
    }
    return is_surplus;
  });
  return suspects;
}

/// Whether the words of the log have already led to a file that can be had.
bool is_settled(const Finding& finding, const Failure& failure) {
  const auto* unpack = finding.first_action<UnpackPackage>();
  if (unpack == nullptr || !unpack->alternatives.empty()) {
    return unpack == nullptr && finding.is_repairable();
  }
  const Need& need = unpack->need;
  return need.kind == Need::Kind::library || !need.conda_package.empty() || !need.mpi_abi.empty() ||
         !failure.packages().package_with(need).empty();
}

/// The others are faults of the source, the machine or the network, which no file mends.
bool may_be_for_want_of_a_file(Cause cause) {
  using enum Cause;
  return contains(
      std::array{undetermined, missing_package, missing_tool, missing_header, missing_link_library,
                 missing_library, python_module_missing, dependency_version_mismatch,
                 python_version_mismatch, tool_too_old, archive_not_bootstrapped},
      cause);
}

/// The search for the very file that the finding names.
const Miss* miss_behind(const Finding& finding, const Failure& failure) {
  const auto* unpack = finding.first_action<UnpackPackage>();
  const auto miss = std::ranges::find_if(failure.misses, [&](const Miss& one) {
    return unpack != nullptr && unpack->alternatives.empty() ? one.is_for(unpack->need)
                                                             : one.need.name == finding.subject;
  });
  return miss == failure.misses.end() ? nullptr : &*miss;
}

/// Only the first way to repair a finding is shown.
void add_way(Finding& finding, Remedy remedy) {
  std::get<UnpackPackage>(remedy.action).is_fallback = finding.is_repairable();
  finding.remedies.push_back(std::move(remedy));
}

/// The first of `suspects` is what the finding is about, unless it is a guess too.
void add_guesses(Finding& finding, const Suspects& suspects, const Failure& failure) {
  Needs all;
  for (const Suspect& suspect : suspects) {
    const Absence& absence = suspect.absence;
    all.push_back(absence.miss.need);
    if (&suspect == &suspects.front() && suspect.is_named()) {
      continue;
    }
    if (!suspects.front().is_named()) {
      finding.observe("shortly before it failed, " + absence.account());
    }
    const Finding guess = absence.finding(failure);
    if (const auto* unpack = guess.first_action<UnpackPackage>()) {
      Remedy remedy = failure.supplier().package_remedy(*unpack);
      remedy.summary =
          format("try whether it needs {}, for {}", absence.package, absence.miss.need.label());
      add_way(finding, std::move(remedy));
    }
  }
  // It may check several things, and then complain once.
  if (all.size() > 1) {
    Remedy remedy =
        failure.supplier().package_remedy({all.front(), {}, {all.begin() + 1, all.end()}});
    add_way(finding, std::move(remedy));
  }
}

Finding named_finding(const Suspect& suspect, const Finding& from_log, const Failure& failure) {
  Finding finding = suspect.absence.finding(failure);
  finding.follow_on_errors = from_log.follow_on_errors;
  std::vector<Evidence> quoted;
  std::ranges::copy_if(from_log.evidence, std::back_inserter(quoted),
                       [](const Evidence& evidence) { return evidence.log_line.has_value(); });
  finding.evidence.insert(finding.evidence.begin(), quoted.begin(), quoted.end());
  if (const auto* unpack = from_log.first_action<UnpackPackage>()) {
    add_way(finding, failure.supplier().package_remedy(*unpack));
  }
  return finding;
}

}  // namespace

void explain_by_misses(Findings& findings, const Failure& failure) {
  Finding& first = findings.front();
  if (failure.misses.empty() || !may_be_for_want_of_a_file(first.cause)) {
    return;
  }
  const Miss* own = miss_behind(first, failure);
  const bool is_certain = own != nullptr && first.cause != Cause::missing_package;
  if (is_settled(first, failure)) {
    if (const auto* unpack = first.first_action<UnpackPackage>();
        own != nullptr && unpack != nullptr) {
      first.observe(Absence{*own, failure.packages().package_with(unpack->need)}.account());
    }
    return;
  }
  const bool may_guess = !is_certain && first.cause != Cause::missing_library &&
                         first.cause != Cause::python_module_missing;
  const Suspects suspects = find_suspects(failure, may_guess);
  if (suspects.empty()) {
    return;
  }
  const Suspect& best = suspects.front();
  if (best.absence.package.empty() && first.cause != Cause::undetermined) {
    return;  // the log's own finding says as much
  }
  if (best.is_named()) {
    first = named_finding(best, first, failure);
  }
  add_guesses(first, suspects, failure);
}

}  // namespace underpin
