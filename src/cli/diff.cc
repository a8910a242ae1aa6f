#include "cli/commands.h"
#include "cli/probe_limit.h"
#include "report/findings.h"
#include "report/snapshots.h"
#include "snapshot/masker.h"
#include "snapshot/snapshot_file.h"
#include "system/project_code.h"

namespace underpin {
namespace {

class DiffCommand : public Command {
 public:
  Usage usage() override {
    return {.name = "diff",
            .summary =
                "Compare two snapshots, or one with this machine, most important differences first",
            .examples = {"underpin diff works.json", "underpin diff works.json fails.json"},
            .options = {{"SNAPSHOT", "One or two files of `underpin snapshot`", &files_},
                        {"-a,--all", "Also list all low-risk differences", &all_},
                        limit_.option()}};
  }

  int run(const Context& context) override {
    if (files_.empty() || files_.size() > 2) {
      throw Error(
          "diff takes one or two snapshots; create one with `underpin snapshot -o FILE`, or "
          "compare more than two with `underpin cluster --from DIR`");
    }
    forbid_project_code(context.environment);
    const Snapshot first = read_snapshot(files_.front());
    const bool is_local = files_.size() == 1;
    const Snapshot second = is_local ? snapshot_here(first.question, context.environment)
                                     : read_snapshot(files_.back());
    const Differences differences = compare_snapshots(first, second);
    if (context.json) {
      print_json({}, {{"differences", Json::array(differences, difference_json)}});
    } else {
      print_differences(Console(Stream::output, context.environment), differences, files_.front(),
                        is_local ? "this machine" : files_.back(), all_);
    }
    for (const std::string& refusal : is_local ? second.refusals : Strings()) {
      Console(Stream::error, context.environment).line({{"note", Style::note}, ": ", refusal});
    }
    return any_matters(differences) ? exit_failure_found : exit_ok;
  }

 private:
  /// What lay in the other user's home is looked for in this one's.
  Snapshot snapshot_here(SnapshotQuestion question, const Environment& environment) const {
    const auto unmask = [&](std::string& path) {
      if (const auto home = environment.home(); home && path.starts_with(Masker::home_mask)) {
        path.replace(0, Masker::home_mask.size(), *home);
      }
    };
    std::ranges::for_each(question.targets, unmask);
    unmask(question.python);
    if (!question.python.empty() && !environment.find_program(question.python)) {
      Console(Stream::error, environment)
          .line({{"note", Style::note},
                 ": ",
                 question.python,
                 " is not on this machine, so python3 is used instead"});
      question.python.clear();
    }
    return masked(take_snapshot(question, std::nullopt, limit_.prober(environment)), environment);
  }

  Strings files_;
  bool all_ = false;
  ProbeLimit limit_{60};
};

}  // namespace

std::unique_ptr<Command> make_diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace underpin
