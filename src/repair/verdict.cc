#include "repair/verdict.h"

#include "diagnose/needs/names.h"
#include "loader/loader.h"
#include "logs/complaint.h"
#include "machine/places.h"
#include "supply/copies.h"

namespace underpin {
namespace {

using Attempt = RepairTarget::Attempt;
using Outcome = RepairTarget::Verdict::Kind;

/// The file or the Python package that the first remedy would fetch; empty if there is none.
std::string file_wanted_by(const Finding& finding) {
  if (const auto* packages = finding.first_action<LayerPackages>()) {
    return packages->name;
  }
  const auto* unpack = finding.first_action<UnpackPackage>();
  return unpack == nullptr ? "" : unpack->need.name;
}

/// One script may fail for want of one tool, and then of the next.
bool wants_another_file(const Finding& after, const Finding& before) {
  return !file_wanted_by(before).empty() && !file_wanted_by(after).empty() &&
         file_wanted_by(after) != file_wanted_by(before);
}

/// Whether `after` shows that a repair of `before` did not work: the same cause is back, or the
/// library that was supplied is refused, or the new failure lies in a file of the repair.
bool shows_failed_repair(const Finding& after, const Finding& before, const Changes& changes) {
  if (after.severity != Severity::error) {
    return false;
  }
  const bool quotes_the_same = !after.evidence.empty() && !before.evidence.empty() &&
                               after.evidence.front().log_line &&
                               after.evidence.front().text == before.evidence.front().text;
  if ((after.cause == before.cause && after.subject == before.subject &&
       !wants_another_file(after, before)) ||
      (quotes_the_same && after.cause != before.cause)) {
    return true;
  }
  if (before.cause == Cause::missing_library && after.cause == Cause::undefined_symbol) {
    return true;
  }
  const auto quotes_the_repair = [&](const Evidence& evidence) {
    return evidence.log_line &&
           std::ranges::any_of(changes.variables, [&](const VariableChange& change) {
             return change.mode != Exposure::Mode::remove && !change.path.empty() &&
                    contains_text(evidence.text, change.path.native() + '/');
           });
  };
  return !after.is_repairable() && std::ranges::any_of(after.evidence, quotes_the_repair);
}

/// Whether the message that `finding` quotes is in the output of both runs.
bool is_said_again(const Finding& finding, const DiagnosedRun& before, const DiagnosedRun& after) {
  return std::ranges::any_of(before.log.clues, [&](const Clue& old) {
    return !finding.evidence.empty() && old.line.text == finding.evidence.front().text &&
           std::ranges::any_of(after.log.clues, [&](const Clue& fresh) {
             return fresh.traits.source == old.traits.source && fresh.subject == old.subject &&
                    fresh.actor() == old.actor();
           });
  });
}

/// Python runs a script from the top, so all above the line that fails has worked.
std::optional<Outcome> by_line_of_script(const LogReading& before, const LogReading& after) {
  const auto old_line = parse_number(before.latest("script_line"));
  const auto new_line = parse_number(after.latest("script_line"));
  if (!old_line || !new_line || old_line == new_line ||
      before.latest("script") != after.latest("script")) {
    return std::nullopt;
  }
  return *new_line > *old_line ? Outcome::helped : Outcome::failed;
}

/// The loader has refused the command's own program, so nothing of it has worked yet.
bool never_started(const Strings& command, const Finding& finding) {
  const bool is_of_loader = finding.cause == Cause::symbol_version_missing ||
                            finding.cause == Cause::undefined_symbol ||
                            finding.cause == Cause::missing_library;
  return is_of_loader && !finding.evidence.empty() && finding.evidence.front().log_line == 1 &&
         finding.evidence.front().text.starts_with(command.front() + ": ");
}

/// A file that was missing without the repair too cannot have been used before.
std::optional<Outcome> by_missing_file(const Finding& finding, const Attempt& attempt) {
  const auto* copy = finding.first_action<UseCopy>();
  const auto* unpack = finding.first_action<UnpackPackage>();
  if (copy == nullptr && unpack == nullptr) {
    return std::nullopt;
  }
  const Need& need = copy != nullptr ? copy->need : unpack->need;
  if (need.replaces || need.kind == Need::Kind::python_module) {
    return std::nullopt;
  }
  const Environment& before = attempt.environment_before;
  const bool was_there = need.kind == Need::Kind::library
                             ? Loader(before).resolve(need.name, Architecture::native()).has_value()
                             : !find_copies(need, searched_folders(need.kind, before)).empty();
  return was_there ? Outcome::failed : Outcome::helped;
}

/// For a repair that puts something in the place of what the command used: a new failure may lie
/// beyond the old one, or be the repair's own work.
Outcome judge_replacement(const Strings& command, const DiagnosedRun& before,
                          const DiagnosedRun& after, const Attempt& attempt) {
  if (const auto outcome = by_line_of_script(before.log, after.log)) {
    return *outcome;
  }
  if (never_started(command, *attempt.plan.findings.front()) && after.run.ending.signal == 0) {
    return Outcome::helped;
  }
  const auto has_no_repair = [](const Finding& one) {
    return one.severity == Severity::error &&
           (one.cause == Cause::undetermined || one.cause == Cause::source_bug);
  };
  if (after.findings.empty() || std::ranges::any_of(after.findings, has_no_repair)) {
    return Outcome::failed;
  }
  return by_missing_file(after.findings.front(), attempt).value_or(Outcome::unsure);
}

/// The command had passed, without a feature that it asks for.
RepairTarget::Verdict judge_feature(const Finding& repaired, const DiagnosedRun& after) {
  if (!after.passed()) {
    return {Outcome::unsure};
  }
  const bool is_still_dropped =
      std::ranges::count(after.findings, repaired.summary, &Finding::summary) > 0;
  return {is_still_dropped ? Outcome::failed : Outcome::helped, repaired.summary};
}

/// Where the need was inferred, the finding may be the same after real progress, or another after
/// none. So the command's own words decide, and then whether it has gone on to look for more.
RepairTarget::Verdict judge_inferred(const DiagnosedRun& before, const DiagnosedRun& after,
                                     const Plan& plan) {
  const Complaint complaint = complaint_in(after.log.ending);
  if (Words(complaint_in(before.log.ending).lines) != Words(complaint.lines)) {
    return {};
  }
  const auto* next = after.findings.front().first_action<UnpackPackage>();
  const auto is_next = [&](const Miss& miss) { return next != nullptr && miss.is_for(next->need); };
  const auto miss = std::ranges::find_if(after.misses, is_next);
  // An optional package leads to more searches too, so the new one must bear on the complaint.
  const bool goes_on = miss != after.misses.end() && std::ranges::none_of(before.misses, is_next) &&
                       (plan.supplies.front().need.name == "pkg-config" ||
                        Words(complaint.lines).mention_of(*miss, "") != Mention::none ||
                        Words({complaint.last_probe}).mention_of(*miss, "") != Mention::none);
  return {goes_on ? Outcome::helped : Outcome::failed, "the command fails with the same message"};
}

}  // namespace

RepairTarget::Verdict compare_runs(const Strings& command, const DiagnosedRun& before,
                                   const DiagnosedRun& after, const Attempt& attempt) {
  const Finding& repaired = *attempt.plan.findings.front();
  if (const std::string symbol = after.log.latest("resized_symbol");
      !symbol.empty() && before.log.latest("resized_symbol").empty()) {
    return {
        Outcome::failed,
        format("the loader finds {} with a different size than the program was built for", symbol)};
  }
  if (before.passed()) {
    return judge_feature(repaired, after);
  }
  if (after.passed()) {
    const bool is_still_there = std::ranges::all_of(attempt.plan.findings, [&](const Finding* one) {
      return is_said_again(*one, before, after);
    });
    return {is_still_there ? Outcome::failed : Outcome::helped,
            "the command exits 0, but its output shows the cause again: " + repaired.summary};
  }
  const std::string reason =
      after.findings.empty() ? format("the command exits with status {}", after.run.ending.status())
                             : after.findings.front().summary;
  if (attempt.plan.is_inferred && !attempt.plan.replaces_something && !after.findings.empty()) {
    return judge_inferred(before, after, attempt.plan);
  }
  // The prefix stands for /usr, so the paths of its programs are in any message, such as each of
  // CMake's. Only an error in one of its headers speaks against it.
  Changes suspects = attempt.changes;
  std::erase_if(suspects.variables, [&](const VariableChange& change) {
    return attempt.plan.changes_prefix && !change.variable.ends_with("INCLUDE_PATH");
  });
  if (std::ranges::any_of(after.findings, [&](const Finding& one) {
        return shows_failed_repair(one, repaired, suspects);
      })) {
    return {Outcome::failed, reason};
  }
  return {attempt.plan.replaces_something ? judge_replacement(command, before, after, attempt)
                                          : Outcome::helped,
          reason};
}

}  // namespace underpin
