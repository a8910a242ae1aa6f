#include "report/audit.h"

#include "cli/commands.h"
#include "report/findings.h"
#include "system/project_code.h"
#include "system/signals.h"

namespace underpin {
namespace {

class AuditCommand : public Command {
 public:
  Usage usage() override {
    return {
        .name = "audit",
        .summary = "Check the third-party sources that a project's CMake files pin",
        .examples = {"underpin audit", "underpin audit --diff | git apply",
                     "underpin audit --online ~/src/mindspore"},
        .options = {{"DIR", "The project; by default the current folder", &folder_},
                    {"--all", "List the pins, and show each finding in full", &all_},
                    {"--diff", "Print a patch for `git apply` in DIR", &diff_},
                    {"--online", "Download each pin, and check its hash and contents", &online_}}};
  }

  int run(const Context& context) override {
    if (!is_folder(folder_)) {
      throw Error(format(
          "{} is not a folder; pass the project's top folder, or run `underpin audit` inside it",
          folder_));
    }
    forbid_project_code(context.environment, {folder_});
    ProjectFiles files(real_path(folder_));
    files.read_all();
    if (files.all().empty()) {
      throw Error(
          format("{} has no CMake file, deps.txt or .gitmodules; pass the top folder of a CMake "
                 "project: `underpin audit DIR`",
                 files.top()));
    }
    const Console output(Stream::output, context.environment);
    const Console messages(Stream::error, context.environment);
    const Audit audit = examine(files, context, messages);
    if (context.json) {
      print_json(audit.findings,
                 {{"pins", Json::array(audit.survey.pins, pin_json)}, {"diff", audit.diff}});
    } else if (diff_ && audit.diff.empty()) {
      messages.line({"nothing can be patched", online_ ? "" : " without --online"});
    } else if (diff_) {
      print_diff(output, audit.diff);
    } else {
      if (all_ && !audit.survey.pins.empty()) {
        print_pins(output, audit.survey.pins);
        output.blank_line();
      }
      print_audit(output, audit, all_);
    }
    return has_error(audit.findings) ? exit_failure_found : exit_ok;
  }

 private:
  Audit examine(const ProjectFiles& files, const Context& context, const Console& messages) const {
    if (!online_) {
      return audit_project(files, nullptr);
    }
    const SignalGuard guard;
    OnlineChecks checks(context.environment, messages.progress());
    return audit_project(files, &checks);
  }

  std::string folder_ = ".";
  bool all_ = false;
  bool diff_ = false;
  bool online_ = false;
};

}  // namespace

std::unique_ptr<Command> make_audit_command() { return std::make_unique<AuditCommand>(); }

}  // namespace underpin
