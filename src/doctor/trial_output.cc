#include "doctor/trial_output.h"

#include "diagnose/diagnose.h"
#include "logs/scanner.h"

namespace underpin {

LogReading read_trial(const Trial& trial) {
  static const Signatures signatures = built_in_signatures();
  LogScanner scanner([]() -> const Signatures& { return signatures; });
  scanner.feed(0, trial.output + '\n');
  return std::move(scanner).finish();
}

Finding explain_trial(const Trial& trial, std::string summary) {
  Finding finding;
  if (trial.timed_out) {
    finding.severity = Severity::warning;
    finding.observe("it did not end in time; use --timeout to wait longer");
  } else if (const Findings seen = diagnose_log(read_trial(trial), {}, Checks::log_only);
             has_error(seen)) {
    finding = seen.front();
    if (finding.cause == Cause::source_bug) {
      // A probe's own code is sound, so only the quoted line is of use.
      finding = {.subject = finding.subject, .evidence = {finding.evidence.front()}};
    } else {
      finding.observe(finding.summary);
    }
  } else {
    const std::string_view first_line = split(trim(trial.output), "\n").front();
    finding.observe(format("it ended with status {}{}{}", trial.ending.status(),
                           first_line.empty() ? "" : ": ", first_line.substr(0, 300)));
  }
  finding.summary = std::move(summary);
  return finding;
}

}  // namespace underpin
