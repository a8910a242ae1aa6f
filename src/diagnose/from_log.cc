#include "diagnose/from_log.h"

#include "base/escape.h"
#include "elf/demangle.h"
#include "knowledge/causes.h"
#include "knowledge/signatures.h"

namespace underpin {
namespace {

constexpr std::size_t most_others_named = 4;

Pattern::Groups readable_details(const Clue& clue) {
  Pattern::Groups groups = clue.details;
  groups["subject"] = clue.subject;
  for (auto& [name, value] : groups) {
    value = demangle(value);
  }
  return groups;
}

/// As words of a shell. One that would read as an option is left out, and its remedy with it.
Pattern::Groups quoted_details(const Clue& clue) {
  Pattern::Groups groups = clue.details;
  groups["subject"] = clue.subject;
  for (auto& [name, value] : groups) {
    value = value.empty() || value.starts_with('-') ? "" : shell_quote(value);
  }
  return groups;
}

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

/// Whether the message is one of CMake's, or comes in its output.
bool is_from_cmake(const Clue& clue) {
  return contains_text(clue.line.text, "CMake") || contains_text(clue.line.text, "Could NOT") ||
         contains_text(clue.context, "CMake");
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
      more.push_back({format("\"No module named\" on line {} misleads: it follows from this",
                             folded.line.number)});
    }
  }
  if (!others.empty()) {
    more.push_back({format("the same for {}", join_first(others, most_others_named))});
  }
  finding.evidence.insert(finding.evidence.begin() + 1, more.begin(), more.end());
  return finding;
}

void add_general_advice(Finding& finding, const Clue& clue) {
  const CauseManual& manual = manual_of(finding.cause);
  const Clue bare{.cause = finding.cause, .subject = finding.subject};
  const Clue& source = clue.cause == finding.cause ? clue : bare;
  const bool has_copy = std::ranges::any_of(finding.remedies, [](const Remedy& remedy) {
    return std::holds_alternative<UseCopy>(remedy.action);
  });
  if (finding.avoid.empty() && !has_copy) {
    finding.avoid = manual.avoid;
    std::erase_if(finding.avoid, [&](const std::string& caution) {
      return contains_text(caution, "CMake") && !is_from_cmake(clue);
    });
  }
  if (const auto own = fill_in(source.traits.remedy, readable_details(source));
      own && !own->empty()) {
    finding.remedies.push_back({*own});
  }
  // A repair is first aid, so the lasting cure is given beside it.
  if (!std::ranges::all_of(finding.remedies, [](const Remedy& remedy) {
        return std::holds_alternative<Adjust>(remedy.action);
      })) {
    return;
  }
  for (const CauseManual::Advice& advice : manual.remedies) {
    const auto text = fill_in(advice.text, readable_details(source));
    const auto command = fill_in(advice.command, quoted_details(source));
    if (text && command) {
      finding.remedies.push_back({*text, *command, advice.needs_root});
    }
  }
}

}  // namespace underpin
