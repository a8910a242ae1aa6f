#include "base/escape.h"
#include "cli/commands.h"
#include "diagnose/diagnose.h"
#include "logs/log_file.h"
#include "report/findings.h"
#include "report/manual.h"
#include "system/project_code.h"

namespace underpin {
namespace {

/// An Error with the next step, for an argument that cannot be a log.
void check_log_argument(const std::string& name, const Environment& environment) {
  if (is_folder(name)) {
    throw Error(
        format("{} is a directory, not a log; pass a log file, or run the failing command with "
               "`underpin run -- COMMAND`",
               name));
  }
  std::error_code obstacle;
  if (name == "-" || fs::status(name, obstacle).type() != fs::file_type::not_found) {
    return;
  }
  const auto parts = words(name);
  std::string next_step = "to run a command and explain its failure, use `underpin run -- COMMAND`";
  if (parts.size() == 1 && !contains(name, '/') && environment.find_program(name)) {
    next_step = format("to run that program and explain its failure, use `underpin run -- {}`",
                       shell_quote(name));
  } else if (parts.size() > 1) {
    next_step = "to paste an error message, run `underpin explain -` and end with Ctrl-D";
  }
  throw Error(format("{}; {}", os_error("read", name, ENOENT).what(), next_step));
}

class ExplainCommand : public Command {
 public:
  Usage usage() override {
    return {.name = "explain",
            .summary = "Find the root cause in a log, or print the manual entry of a cause",
            .examples = {"underpin explain build.log", "make 2>&1 | underpin explain",
                         "underpin explain --log-only rank-*.log.gz",
                         "underpin explain missing-library"},
            .options = {
                {"--log-only", "Do not check this machine: the log is from another machine",
                 &log_only_},
                {"--causes", "Print the manual of all causes, as Markdown", &all_causes_},
                {"LOG", "Logs of one failure, - for standard input, or a cause's code", &logs_}}};
  }

  int run(const Context& context) override {
    const Console console(Stream::output, context.environment);
    if (const std::vector<CauseManual> entries = manual_entries(); !entries.empty()) {
      if (context.json) {
        print_json({}, {{"causes", Json::array(entries, manual_json)}});
      } else if (all_causes_) {
        print_manual_as_markdown(console, entries);
      } else {
        print_manual_entry(console, entries.front());
      }
      return exit_ok;
    }
    forbid_project_code(context.environment, logs_);
    for (const std::string& log : logs_) {
      check_log_argument(log, context.environment);
    }
    const Signatures signatures = load_signatures(context.environment);
    const Findings findings = diagnose_log(read_logs(signatures), context.environment,
                                           log_only_ ? Checks::log_only : Checks::on_this_machine);
    if (context.json) {
      print_json(findings);
    } else {
      print_explanation(console, findings);
    }
    return has_error(findings) ? exit_failure_found : exit_ok;
  }

 private:
  /// A file that is called like a code is a log.
  std::vector<CauseManual> manual_entries() const {
    if (all_causes_) {
      if (!logs_.empty()) {
        throw Error("--causes cannot be used with a log; run `underpin explain LOG` without it");
      }
      return cause_manuals();
    }
    if (logs_.size() != 1 || is_file(logs_.front())) {
      return {};
    }
    if (const std::optional<Cause> cause = cause_codes.parse(logs_.front())) {
      return {manual_of(*cause)};
    }
    for (const auto& [cause, code] : cause_codes.entries) {
      if (edit_distance(logs_.front().substr(0, 2 * code.size()), code) <= 2) {
        throw Error(
            format("there is no file or cause called {}; did you mean {}?", logs_.front(), code));
      }
    }
    return {};
  }

  LogReading read_logs(const Signatures& signatures) const {
    if (logs_.empty() && is_terminal(Stream::input)) {
      throw Error(
          "no log is given; run `underpin explain LOG` or `COMMAND 2>&1 | underpin explain`; to "
          "paste a log, run `underpin explain -` and end with Ctrl-D");
    }
    return read_logs_of_one_run(logs_.empty() ? Strings{"-"} : logs_, signatures);
  }

  Strings logs_;
  bool log_only_ = false;
  bool all_causes_ = false;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace underpin
