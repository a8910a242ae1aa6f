#include "report/audit.h"

#include "audit/address.h"
#include "report/findings.h"
#include "report/machine.h"

namespace underpin {
namespace {

constexpr auto pin_kind_names = make_names<Pin::Kind>({{Pin::Kind::archive, "archive"},
                                                       {Pin::Kind::file, "file"},
                                                       {Pin::Kind::git, "git"},
                                                       {Pin::Kind::submodule, "submodule"}});

/// Advice that the finding before has given is not repeated.
Findings without_repeats(Findings findings) {
  for (std::size_t i = findings.size(); i-- > 1;) {
    Finding& finding = findings[i];
    if (finding.cause == findings[i - 1].cause) {
      finding.avoid.clear();
      if (std::ranges::equal(finding.remedies, findings[i - 1].remedies, {}, &Remedy::summary,
                             &Remedy::summary)) {
        finding.remedies.clear();
      }
    }
  }
  return findings;
}

/// Keeps the first places of a finding, and counts the rest.
Finding with_few_places(Finding finding) {
  constexpr std::ptrdiff_t most_places = 3;
  std::vector<Evidence>& all = finding.evidence;
  const auto end = std::ranges::find_if(all, [](const Evidence& one) { return !one.log_line; });
  if (const std::ptrdiff_t more = end - all.begin() - most_places; more > 1) {
    all.insert(all.erase(end - more, end), {format("and {} more places", more)});
  }
  return finding;
}

/// The findings to print in full, and the subjects of the others.
struct Selection {
  Findings shown;
  std::map<std::pair<Severity, Cause>, Strings> folded = {};
};

/// All errors, and the first warnings of each cause.
Selection first_findings(const Findings& findings) {
  constexpr std::size_t most_warnings = 4;
  Selection selection;
  std::map<Cause, std::size_t> warnings;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::error ||
        (finding.severity == Severity::warning && ++warnings[finding.cause] <= most_warnings)) {
      selection.shown.push_back(with_few_places(finding));
    } else {
      append_once(selection.folded[{finding.severity, finding.cause}], finding.subject);
    }
  }
  return selection;
}

void print_totals(const Console& console, const Audit& audit) {
  Strings counts;
  for (const auto& [severity, name] : severity_names.entries) {
    const auto count = std::ranges::count(audit.findings, severity, &Finding::severity);
    if (count > 0) {
      counts.push_back(counted(static_cast<std::size_t>(count), name));
    }
  }
  const bool fails = has_error(audit.findings);
  console.line({{fails ? "failed" : "ok", fails ? Style::error : Style::success},
                format(": {}; {}", counted(audit.survey.pins.size(), "pin"),
                       counts.empty() ? "nothing to report" : join(counts, ", "))});
}

}  // namespace

void print_audit(const Console& console, const Audit& audit, bool in_full) {
  const auto [shown, folded] = in_full ? Selection{audit.findings} : first_findings(audit.findings);
  print_findings(console, without_repeats(shown));
  if (!shown.empty()) {
    console.blank_line();
  }
  for (const auto& [kind, subjects] : folded) {
    const bool is_note = kind.first == Severity::note;
    console.line({{format("{}[{}]", severity_names.of(kind.first), cause_codes.of(kind.second)),
                   is_note ? Style::note : Style::warning},
                  is_note ? ": " : ": also ",
                  join_first(subjects, 6)});
  }
  print_totals(console, audit);
  if (!folded.empty()) {
    console.line({"  --all shows each finding in full, and lists the pins"});
  }
  if (!audit.diff.empty()) {
    const auto corrected = std::ranges::count(audit.survey.pins, false,
                                              [](const Pin& pin) { return pin.edits.empty(); });
    console.line({format("  --diff prints a patch for {}",
                         counted(static_cast<std::size_t>(corrected), "pin"))});
  }
}

void print_pins(const Console& console, const Pins& pins) {
  for (const Pin& pin : pins) {
    const std::string condition = condition_text(pin.guard);
    console.line({format("{}:{}: ", pin.declared.file->name, pin.declared.line),
                  {pin.name, Style::bold},
                  " ",
                  without_secret(pin.url.text),
                  pin.revision.text.empty() ? "" : " at " + pin.revision.text,
                  {condition.empty() ? "" : ", if " + condition, Style::faint}});
  }
}

void print_diff(const Console& console, const std::string& diff) {
  if (!is_terminal(Stream::output)) {
    print_data(diff);
    return;
  }
  for (const std::string_view line : split(trim(diff), "\n")) {
    console.line({line});
  }
}

Json pin_json(const Pin& pin) {
  return Json::object({{"name", pin.name},
                       {"file", pin.declared.file->name},
                       {"line", pin.declared.line},
                       {"condition", condition_text(pin.guard)},
                       {"kind", pin_kind_names.of(pin.kind)},
                       {"url", without_secret(pin.url.text)},
                       {"hash", text_or_null(pin.hash.text)},
                       {"algorithm", text_or_null(pin.algorithm)},
                       {"revision", text_or_null(pin.revision.text)},
                       {"version", text_or_null(pin.version)}});
}

}  // namespace underpin
