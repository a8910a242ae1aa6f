#pragma once

#include "cli/command.h"

namespace underpin {

std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_fix_command();
std::unique_ptr<Command> make_exec_command();
std::unique_ptr<Command> make_env_command();
std::unique_ptr<Command> make_keep_command();
std::unique_ptr<Command> make_share_command();
std::unique_ptr<Command> make_undo_command();
std::unique_ptr<Command> make_store_command();

std::unique_ptr<Command> make_explain_command();
std::unique_ptr<Command> make_why_command();
std::unique_ptr<Command> make_provides_command();

std::unique_ptr<Command> make_audit_command();
std::unique_ptr<Command> make_sync_command();
std::unique_ptr<Command> make_doctor_command();
std::unique_ptr<Command> make_verify_command();

std::unique_ptr<Command> make_snapshot_command();
std::unique_ptr<Command> make_diff_command();
std::unique_ptr<Command> make_cluster_command();

}  // namespace underpin
