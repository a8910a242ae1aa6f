#include "cli/wrapped_run.h"

#include "report/findings.h"
#include "report/fix_dialogue.h"
#include "report/repairs.h"

namespace underpin {

int finish_run(const Strings& command, const DiagnosedRun& run, const Context& context) {
  const Ending& ending = run.run.ending;
  Findings findings = run.findings;
  for (Finding& finding : findings) {
    finding.severity = run.passed() ? Severity::warning : finding.severity;
  }
  if (context.json) {
    print_json(findings, {{"command", command_json(command, ending)}});
  } else {
    print_after_run(Console(Stream::error, context.environment), run.run, findings);
  }
  if (ending.signal != 0 && ending.signal == stop_signal()) {
    die_of(ending.signal);
  }
  return ending.status();
}

}  // namespace underpin
