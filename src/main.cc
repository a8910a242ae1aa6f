#include <exception>

#include "cli/commands.h"
#include "cli/parser.h"
#include "report/findings.h"
#include "system/process.h"
#include "system/signals.h"

namespace underpin {
namespace {

Commands all_commands() {
  Commands commands;
  for (const auto make :
       {make_fix_command, make_why_command, make_explain_command, make_keep_command,
        make_exec_command, make_env_command, make_share_command, make_undo_command,
        make_store_command, make_run_command, make_provides_command, make_doctor_command,
        make_verify_command, make_audit_command, make_sync_command, make_snapshot_command,
        make_diff_command, make_cluster_command}) {
    commands.push_back(make());
  }
  return commands;
}

/// Lost output is a failure, whatever else has gone well.
int with_failed_write(int status, const Context& context) {
  if (!failed_write()) {
    return status;
  }
  Console(Stream::error, context.environment).refusal(failed_write()->what());
  return status == exit_ok || status == Ending{.signal = SIGPIPE}.status() ? exit_bad_input
                                                                           : status;
}

int run_main(const Strings& arguments) {
  ensure_standard_streams();
  Context context{Environment::of_this_process()};
  try {
    const Commands commands = all_commands();
    Command* command = parse_arguments(commands, arguments, context);
    return with_failed_write(command == nullptr ? exit_ok : command->run(context), context);
  } catch (const Interrupted& interruption) {
    die_of(interruption.signal);
  } catch (const std::exception& failure) {
    Console(Stream::error, context.environment).refusal(failure.what());
    if (context.json) {
      print_refusal_json(failure.what());
    }
    return exit_bad_input;
  }
}

}  // namespace
}  // namespace underpin

int main(int argc, char** argv) { return underpin::run_main({argv + 1, argv + argc}); }
