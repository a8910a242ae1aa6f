#include "cli/commands.h"
#include "cli/lists.h"
#include "cli/probe_limit.h"
#include "report/findings.h"
#include "report/snapshots.h"
#include "snapshot/snapshot_file.h"
#include "system/project_code.h"

namespace underpin {
namespace {

class SnapshotCommand : public Command {
 public:
  Usage usage() override {
    return {
        .name = "snapshot",
        .summary = "Record this machine and what some targets load, without secrets",
        .examples = {"underpin snapshot -o works.json build/demo",
                     "underpin snapshot --markdown --import torch"},
        .options = {
            {"TARGET", "Programs, scripts, libraries, wheels or directories", &question_.targets},
            {"--import", "Follow these Python imports, in order", &imports_, "MODULE,..."},
            {"--python", "The Python for imports, wheels and modules", &question_.python, "EXE"},
            {"--for", "Also check this project's prerequisites", &project_,
             "PROJECT[@VERSION]|DIR"},
            {"--markdown", "Write a report for a bug tracker instead of JSON", &as_markdown_},
            {"-o,--output", "Write to this file instead of standard output", &output_, "FILE"},
            limit_.option()}};
  }

  int run(const Context& context) override {
    if (as_markdown_ && context.json && output_.empty()) {
      throw Error("--markdown and --json cannot both write to standard output; add --output FILE");
    }
    if (output_ == "-" || output_ == "/dev/stdout") {
      output_.clear();
    }
    // Writing replaces the file, which must never happen to a device.
    if (access_to(output_) && !is_file(output_)) {
      throw Error(format(
          "cannot write {}: it is not a regular file; pass a file name, such as `-o snapshot.json`",
          output_));
    }
    forbid_project_code(context.environment);
    question_.imports = module_names(imports_);
    std::optional<ProjectTarget> project;
    if (!project_.empty()) {
      project = find_project_target(project_, context.environment);
    }
    const Snapshot snapshot = masked(
        take_snapshot(question_, project, limit_.prober(context.environment)), context.environment);
    const std::string text =
        as_markdown_ ? snapshot_markdown(snapshot) : snapshot_json(snapshot).dump() + '\n';
    const Console messages(Stream::error, context.environment);
    if (!output_.empty()) {
      write_file(real_path(output_), text);
    } else if (!context.json) {
      print_data(text);
    }
    if (context.json) {
      std::vector<Json::Member> more = {{"snapshot", snapshot_json(snapshot)}};
      if (!snapshot.refusals.empty()) {
        more.emplace_back("error", join(snapshot.refusals, "; "));
      }
      print_json(snapshot.findings(), more);
    }
    for (const std::string& refusal : snapshot.refusals) {
      messages.refusal(refusal);
    }
    return snapshot.refusals.empty() ? exit_ok : exit_bad_input;
  }

 private:
  SnapshotQuestion question_;
  Strings imports_;
  std::string project_;
  std::string output_;
  bool as_markdown_ = false;
  ProbeLimit limit_{60};
};

}  // namespace

std::unique_ptr<Command> make_snapshot_command() { return std::make_unique<SnapshotCommand>(); }

}  // namespace underpin
