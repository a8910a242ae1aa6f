#include "report/findings.h"

#include "base/url_secrets.h"
#include "report/annotations.h"

namespace underpin {
namespace {

constexpr int json_schema = 1;

Style style_of(Severity severity) {
  if (severity == Severity::error) {
    return Style::error;
  }
  return severity == Severity::warning ? Style::warning : Style::note;
}

std::string place_of(const Evidence& evidence) {
  if (evidence.log_file.empty() || evidence.log_file == "-") {
    return format("{} line {}: ", evidence.log_file.empty() ? "output" : "input",
                  *evidence.log_line);
  }
  return format("{}:{}: ", evidence.log_file, *evidence.log_line);
}

std::string json_line(const Json& answer) {
  return answer.with_texts(mask_url_secrets).dump() + '\n';
}

Json evidence_json(const Evidence& evidence) {
  if (evidence.log_line) {
    std::vector<Json::Member> members = {
        {"from", "log"}, {"line", evidence.log_line}, {"text", evidence.text}};
    if (!evidence.log_file.empty()) {
      members.emplace_back("file", evidence.log_file);
    }
    return Json::object(members);
  }
  return Json::object({{"from", "machine"}, {"text", evidence.text}});
}

}  // namespace

void print_finding(const Console& console, const Finding& finding) {
  const std::string label =
      format("{}[{}]", severity_names.of(finding.severity), cause_codes.of(finding.cause));
  const Span bullet("    = ", Style::note);
  console.line({{label, style_of(finding.severity)}, ": ", {finding.summary, Style::bold}});
  for (const Evidence& evidence : finding.evidence) {
    if (evidence.log_line) {
      console.line({{"   --> ", Style::note}, place_of(evidence), evidence.text});
    } else {
      console.line({bullet, evidence.text});
    }
  }
  if (finding.follow_on_errors > 0) {
    console.line({bullet, counted(finding.follow_on_errors, "follow-on error"), " not shown"});
  }
  for (const std::string& harmful : finding.avoid) {
    console.line({bullet, harmful});
  }
  for (const Remedy& remedy : finding.shown_remedies()) {
    print_remedy(console, remedy);
  }
  annotate_for_ci(finding);
}

void print_findings(const Console& console, const Findings& findings) {
  for (const Finding& finding : findings) {
    if (&finding != &findings.front()) {
      console.blank_line();
    }
    print_finding(console, finding);
  }
}

void print_explanation(const Console& console, const Findings& findings) {
  print_findings(console, findings);
  if (!has_error(findings)) {
    if (!findings.empty()) {
      console.blank_line();
    }
    console.line({{"ok", Style::success},
                  ": the log shows no failure that underpin knows; if the command did fail, run it "
                  "with `underpin run -- COMMAND`"});
  }
}

void print_remedy(const Console& console, const Remedy& remedy) {
  console.line(
      {{"  help", Style::success}, ": ", remedy.summary, remedy.needs_root ? " (needs root)" : ""});
  if (!remedy.command.empty()) {
    console.line({"        ", {remedy.command, Style::bold}});
  }
}

Json remedy_json(const Remedy& remedy) {
  return Json::object({{"summary", remedy.summary},
                       {"command", remedy.command},
                       {"needs_root", remedy.needs_root}});
}

void print_json(const Findings& findings, const std::vector<Json::Member>& more) {
  std::vector<Json::Member> members = {{"schema", json_schema},
                                       {"findings", Json::array(findings, finding_json)}};
  members.insert(members.end(), more.begin(), more.end());
  std::ranges::for_each(findings, annotate_for_ci);
  print_data(json_line(Json::object(members)));
}

void print_refusal_json(std::string_view reason) {
  const Json answer =
      Json::object({{"schema", json_schema}, {"findings", Json::array({})}, {"error", reason}});
  write_to(Stream::output, json_line(answer));
}

Json finding_json(const Finding& finding) {
  return Json::object({{"code", cause_codes.of(finding.cause)},
                       {"subject", finding.subject},
                       {"severity", severity_names.of(finding.severity)},
                       {"summary", finding.summary},
                       {"evidence", Json::array(finding.evidence, evidence_json)},
                       {"remedies", Json::array(finding.shown_remedies(), remedy_json)},
                       {"avoid", Json::array(finding.avoid, std::identity())},
                       {"follow_on_errors", finding.follow_on_errors}});
}

}  // namespace underpin
