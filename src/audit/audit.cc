#include "audit/audit.h"

#include "audit/corrections.h"
#include "audit/known_pins.h"
#include "audit/leftovers.h"
#include "audit/patch.h"
#include "audit/rules.h"
#include "audit/targets.h"
#include "audit/variants.h"

namespace underpin {
namespace {

void correct_known_fault(Pin& pin, OnlineChecks* online) {
  const std::optional<KnownFault> fault = known_fault_of(pin);
  if (!fault || fault->replacement.empty() || fault->is_on_mirror) {
    return;
  }
  const std::string& url = fault->replacement;
  if (!fault->is_snapshot) {
    correct_pin(pin, {url});
    return;
  }
  if (pin.url.place.text.starts_with("${")) {
    return;  // the variable that has the host is how users choose a mirror
  }
  // A command with a keyword for each algorithm may be too old to know another.
  for (const std::string& algorithm : {std::string("SHA256"), pin.algorithm}) {
    std::string hash = online == nullptr ? "" : online->hash_of(url, algorithm);
    if (const std::string known = known_hash(url, algorithm); !known.empty()) {
      hash = hash.empty() || hash == known ? known : "";
    }
    if (!hash.empty() && correct_pin(pin, {url, algorithm, hash, /*needs_no_bootstrap=*/true})) {
      return;
    }
  }
}

Finding partly_read(const Place& place, const std::string& why) {
  return {Cause::unresolved_pin,
          place.file->name,
          Severity::warning,
          format("{} was only partly read", place.file->name),
          {evidence_at(place, why, {})}};
}

Findings gaps_in(const Survey& survey, const ProjectFiles& files) {
  Findings gaps;
  for (const ProjectFile& file : files.all()) {
    if (const std::size_t line = file.script.unclosed_line; line != 0) {
      gaps.push_back(
          partly_read({&file, line}, "a bracket or a quote of this command is never closed"));
    }
  }
  if (survey.gave_up) {
    gaps.push_back(partly_read(*survey.gave_up,
                               "after this point, there are too many calls and loops to follow"));
  }
  return gaps;
}

/// A manifest defines targets too, and one that cannot be read must not cost the other findings.
Findings judge_targets_if_known(const Survey& survey, const ProjectFiles& files) {
  try {
    return judge_targets(survey, files);
  } catch (const Error& unreadable) {
    return {{Cause::unresolved_pin,
             "underpin.toml",
             Severity::warning,
             "a manifest cannot be read, so the targets are not checked",
             {{unreadable.what()}}}};
  }
}

}  // namespace

Audit audit_project(const ProjectFiles& files, OnlineChecks* online) {
  Audit audit{survey_project(files), {}, {}};
  Pins& pins = audit.survey.pins;
  drop_impossible_variants(pins);
  unify_questions(pins);
  Findings leftovers = take_out_leftovers(pins);
  PinFindings of_pins;
  compare_mirrors(pins, of_pins);
  fold_variants(pins, audit.survey.conditions);
  judge_pins(pins, of_pins);
  for (Pin& pin : pins) {
    correct_known_fault(pin, online);
    if (online != nullptr) {
      online->check(pin, of_pins);
    }
  }
  keep_bootstrap_for_others(pins);
  drop_conflicting_edits(pins);
  std::vector<Edit> edits;
  for (const Pin& pin : pins) {
    edits.insert(edits.end(), pin.edits.begin(), pin.edits.end());
  }
  audit.diff = unified_diff(std::move(edits));

  audit.findings = of_pins.take();
  add_findings(audit.findings, std::move(leftovers));
  Findings others = gaps_in(audit.survey, files);
  if (others.empty()) {  // what was not read may define any target
    others = judge_targets_if_known(audit.survey, files);
  }
  add_findings(audit.findings, std::move(others));
  std::ranges::stable_sort(audit.findings, {}, [](const Finding& finding) {
    return std::pair(finding.severity, finding.cause);
  });
  return audit;
}

}  // namespace underpin
