#include "base/escape.h"
#include "cli/commands.h"
#include "cli/wrapped_run.h"
#include "repair/last_failure.h"
#include "repair/project.h"
#include "repair/unfinished_targets.h"

namespace underpin {
namespace {

class RunCommand : public Command {
 public:
  Usage usage() override {
    return {
        .name = "run",
        .summary = "Run a command, pass its output through, and explain a failure",
        .examples = {"underpin run -- make -j8", "underpin run --json -- sh -c 'make && ./train'"},
        .wrapped_command = &command_};
  }

  int run(const Context& context) override {
    OutputKeeper output;
    DiagnosedRun run = run_and_diagnose(
        command_, context.environment, context.environment,
        {{child_output(context)}, [&](std::string_view bytes) { output.add(bytes); }});
    if (!run.passed() && !run.findings.empty()) {
      keep_for_fix(run, output, context);
      point_at_existing_repair(run.findings.front());
    }
    return finish_run(command_, run, context);
  }

 private:
  void keep_for_fix(DiagnosedRun& run, const OutputKeeper& output, const Context& context) const {
    try {
      LastFailure{fs::current_path(), command_, run.run, output.text(run.findings), run.misses}
          .save(context.environment);
      UnfinishedTargets unfinished = UnfinishedTargets::recall(context.environment);
      unfinished.add_from(run);
      unfinished.remember(context.environment);
    } catch (const std::runtime_error& failure) {  // must not cost the command its exit status
      run.findings.front().observe(
          format("the output is not kept for `fix --last`: {}", failure.what()));
    }
  }

  void point_at_existing_repair(Finding& finding) const {
    try {
      const Layers layers = Project::around_here().layers();
      if (std::ranges::any_of(layers, [&](const Layer& layer) {
            return layer.subject == finding.subject && layer.code == cause_codes.of(finding.cause);
          })) {
        finding.remedies.insert(finding.remedies.begin(),
                                {"this project has a repair for this problem, but `run` does not "
                                 "use repairs; use `exec`",
                                 "underpin exec -- " + shell_join(command_)});
      }
    } catch (const std::runtime_error& failure) {  // must not cost the command its exit status
      finding.observe(failure.what());
    }
  }

  Strings command_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace underpin
