#include "builds/usual_command.h"
#include "cli/commands.h"
#include "cli/project_layers.h"
#include "cli/wrapped_run.h"
#include "logs/log_file.h"
#include "logs/scanner.h"
#include "repair/last_failure.h"
#include "repair/replay.h"
#include "report/findings.h"
#include "report/fix_dialogue.h"
#include "report/repairs.h"
#include "system/resources.h"

namespace underpin {
namespace {

constexpr int not_given = -1;

/// A kept log is written some time after the run has ended.
constexpr std::chrono::minutes time_to_keep_a_log(1);

/// The run that has written this log, as far as the file's dates tell.
Relayed run_behind(const fs::path& log) {
  std::error_code is_no_file;
  const fs::file_time_type now = fs::file_time_type::clock::now();
  const fs::file_time_type ended = is_file(log) ? fs::last_write_time(log, is_no_file) : now;
  return {.ending = {.exit_code = 1},
          .started = std::min(creation_time(log).value_or(ended), ended) - time_to_keep_a_log,
          .ended = ended};
}

class FixCommand : public Command {
 public:
  Usage usage() override {
    return {
        .name = "fix",
        .summary = "Repair a failing command without root, and prove it by running it again",
        .examples = {"underpin fix", "underpin fix -- python3 demo.py",
                     "underpin fix --yes -- sh -c 'make && ./train'",
                     "underpin fix --last --check 'make libcore.so'"},
        .options =
            {{"-y,--yes", "Apply each repair without asking", &yes_},
             {"--dry-run", "Run the command once and show the plan; apply nothing", &dry_run_},
             {"--last", "Start from the last failure under `underpin run`", &last_},
             {"--from", "Start from the failure in this log", &from_, "LOG"},
             {"--check", "Prove a repair with this faster shell command", &check_, "CMD"},
             {"--max-runs", "Run the command at most this often; by default 16", &most_runs_, "N"},
             {"--no-rerun", "Apply one repair, and run nothing to prove it", &no_rerun_},
             {"--allow-build", "Build a library from source if no package has it", &allow_build_},
             {"--replay", "Fetch what this project's recorded repairs need", &replay_},
             trust_option(trust_)},
        .wrapped_command = &command_,
        .needs_command = false};
  }

  int run(const Context& context) override {
    check_usage();
    const Project project = Project::around_here();
    const Console console(Stream::error, context.environment);
    if (replay_) {
      return replay(project, console, context);
    }
    if (command_.empty() && !last_ && !take_usual_command(console)) {
      return exit_failure_found;
    }
    const FixRequest request = make_request(context);
    ConsoleFixDialogue dialogue(console, request, consent());
    dialogue.show_start();
    const FixResult result = fix_command(
        request,
        {context.environment, project, usable_layers(project, context, trust_), allow_build_},
        dialogue);
    dialogue.show_result(result);
    if (context.json) {
      print_fix_json(request, result);
    }
    if (result.repair.outcome == FixOutcome::interrupted) {
      die_of(stop_signal());
    }
    return result.repair.is_success() ? exit_ok : exit_failure_found;
  }

 private:
  void check_usage() const {
    const auto refuse = [](bool is_wrong, std::string_view problem) {
      if (is_wrong) {
        throw Error(format("{}; see `underpin fix --help`", problem));
      }
    };
    refuse(replay_ &&
               (last_ || dry_run_ || no_rerun_ || !(from_ + check_).empty() || !command_.empty()),
           "--replay takes no command, and only --trust and --allow-build beside it");
    refuse(last_ && !(from_.empty() && command_.empty()),
           "--last cannot be used with a command or --from");
    refuse(command_.empty() && !from_.empty(), "no command to run follows `--`");
    refuse(no_rerun_ && !check_.empty(), "give either --no-rerun or --check, not both");
    refuse(most_runs_ != not_given && most_runs_ < 1, "--max-runs must be 1 or more");
  }

  /// The user has not typed it, and it runs the project's code. False if it may not run.
  bool take_usual_command(const Console& console) {
    const std::optional<UsualCommand> usual = usual_command_in(".", usable_cpus());
    if (!usual) {
      throw Error(
          "no command to run follows `--`, and this folder has no CMakeLists.txt, meson.build, "
          "configure, Makefile or pyproject.toml");
    }
    console.line({format("this folder has {}, so its usual build is", usual->sign)});
    console.line({{"  " + usual->command, Style::bold}});
    command_ = {"sh", "-c", usual->command};
    if (!yes_ && !console.can_ask()) {
      throw Error(
          "cannot ask for confirmation without a terminal; pass --yes to run that, or give a "
          "command after `--`");
    }
    return yes_ || console.confirm("run it?");
  }

  FixRequest make_request(const Context& context) {
    FixRequest request{.command = command_,
                       .reruns = !no_rerun_,
                       .is_dry_run = dry_run_,
                       .may_submit_again = !yes_ || most_runs_ != not_given,
                       .child_output = child_output(context)};
    if (last_) {
      const LastFailure last = LastFailure::load(context.environment);
      const Signatures signatures = load_signatures(context.environment);
      LogScanner scanner([&] { return std::cref(signatures); });
      scanner.feed(0, last.output);
      request.command = last.command;
      request.past = {last.run, std::move(scanner).finish(), last.misses};
      request.past->run.started -= time_to_keep_a_log;
    } else if (!from_.empty()) {
      request.past = {run_behind(from_),
                      read_logs_of_one_run({from_}, load_signatures(context.environment))};
    }
    if (!check_.empty()) {
      request.check = {"sh", "-c", check_};
    }
    if (most_runs_ != not_given) {
      request.most_runs = static_cast<std::size_t>(most_runs_);
    }
    return request;
  }

  int replay(const Project& project, const Console& console, const Context& context) const {
    const Layers layers = approved_layers(project, context, trust_);
    if (layers.empty()) {
      throw Error("this project has no repairs to replay; put the file at .underpin/repairs.toml");
    }
    const Strings obstacles = replay_layers(
        layers, project, context.environment,
        [&](const std::string& step) { console.line({{"  " + step, Style::faint}}); },
        allow_build_);
    print_replay(console, layers, obstacles);
    if (context.json) {
      print_json({}, {{"outcome", fix_outcome_names.of(obstacles.empty() ? FixOutcome::applied
                                                                         : FixOutcome::unrepaired)},
                      {"obstacles", Json::array(obstacles, std::identity())},
                      {"repairs", Json::array(layers, layer_json)}});
    }
    return obstacles.empty() ? exit_ok : exit_failure_found;
  }

  ConsoleFixDialogue::Consent consent() const {
    if (dry_run_) {
      return ConsoleFixDialogue::Consent::dry_run;
    }
    return yes_ ? ConsoleFixDialogue::Consent::given : ConsoleFixDialogue::Consent::ask;
  }

  Strings command_;
  std::string from_;
  std::string check_;
  int most_runs_ = not_given;
  bool yes_ = false;
  bool dry_run_ = false;
  bool last_ = false;
  bool no_rerun_ = false;
  bool allow_build_ = false;
  bool replay_ = false;
  bool trust_ = false;
};

}  // namespace

std::unique_ptr<Command> make_fix_command() { return std::make_unique<FixCommand>(); }

}  // namespace underpin
