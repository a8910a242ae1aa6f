#include "diagnose/from_log.h"

#include "diagnose/advice.h"
#include "elf/demangle.h"
#include "knowledge/causes.h"
#include "knowledge/signatures.h"

namespace underpin {
namespace {

constexpr std::size_t most_others_named = 4;

std::string summary_of(const Clue& clue) {
  const CauseManual& manual = manual_of(clue.cause);

  for (const std::string& text : {clue.traits.summary, manual.summary}) {
    if (const auto summary = fill_in(text, readable_details(clue)); summary && !summary->empty()) {
      return *summary;
    }
  }
  return manual.meaning;
}

/// What is folded away is still needed.
void add_needs_of(const Finding& folded, Finding& finding) {
  const UnpackPackage* more = folded.first_action<UnpackPackage>();
  for (Remedy& remedy : finding.remedies) {
    if (auto* unpack = std::get_if<UnpackPackage>(&remedy.action);
        unpack != nullptr && more != nullptr) {
      unpack->companions.push_back(more->need);
    }
  }
}

}  // namespace

Finding finding_from_log(const Clue& clue) {
  return {.cause = clue.cause,
          .subject = clue.subject,
          .summary = summary_of(clue),
          .evidence = {evidence_of(clue.line)},
          .follow_on_errors = clue.repeats};
}

Finding finding_with_consequences(const Ranking::Entry& entry) {
  const Clue& clue = entry.clue;
  Finding finding = entry.finding;
  std::vector<Evidence> more;
  Strings others;
  bool has_shown_consequence = clue.standing == Clue::Standing::failure;
  bool has_shown_misleading_line = false;
  for (const Ranking::Entry& later : entry.folded) {
    const Clue& folded = later.clue;
    finding.follow_on_errors += 1 + folded.repeats;
    if (folded.cause == clue.cause && !folded.subject.empty() && folded.subject != clue.subject &&
        folded.traits.source == clue.traits.source) {
      append_once(others, demangle(folded.subject));
      add_needs_of(later.finding, finding);
    }
    // A warning is believable only beside the failure that it led to.
    if (folded.standing == Clue::Standing::failure && !std::exchange(has_shown_consequence, true)) {
      more.insert(more.begin(), evidence_of(folded.line));
      --finding.follow_on_errors;
    }
    if (folded.cause != clue.cause && contains_text(folded.line.text, "No module named") &&
        !std::exchange(has_shown_misleading_line, true)) {
      more.push_back(
          {format("\"No module named\" on line {} is misleading: it is a result of this error",
                  folded.line.number)});
    }
  }
  if (!others.empty()) {
    more.push_back({format("the same is true for {}", join_first(others, most_others_named))});
  }
  finding.evidence.insert(finding.evidence.begin() + 1, more.begin(), more.end());
  return finding;
}

}  // namespace underpin
