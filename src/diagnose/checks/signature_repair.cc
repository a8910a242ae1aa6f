#include "diagnose/checks/signature_repair.h"

#include "base/escape.h"
#include "knowledge/signatures.h"

namespace underpin {

void offer_repair_of_signature(Finding& finding, const Clue& clue, const Failure& failure) {
  Effects effects = clue.traits.repair;
  if (finding.cause != clue.cause || (effects.flags.empty() && effects.exposures.empty())) {
    return;
  }
  for (std::string& flag : effects.flags) {
    flag = fill_in(flag, clue.details).value_or("");
    if (flag.empty()) {
      return;
    }
    if (flag.starts_with("-std=")) {  // what compiled before has to compile with it too
      append_once(effects.stale, std::string("*.o"));
    }
  }
  if (!effects.stale.empty()) {
    effects.build_folder = failure.folder_entered();
  }
  Strings commands;
  for (const Exposure& exposure : effects.exposures) {
    commands.push_back(exposure.mode == Exposure::Mode::unset
                           ? "unset " + exposure.variable
                           : format("export {}={}", exposure.variable, shell_quote(exposure.text)));
  }
  const Remedy remedy =
      effects.flags.empty()
          ? Remedy{"run it after " + join(commands, "; "), "", false, Adjust{effects}}
          : Remedy{format("add {} to each compile command, without editing any file",
                          shell_join(effects.flags)),
                   failure.fix_command(), false, Adjust{effects}};
  if (!failure.command.empty()) {
    finding.remedies.insert(finding.remedies.begin(), remedy);
  }
}

}  // namespace underpin
