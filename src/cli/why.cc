#include "why/why.h"

#include "cli/commands.h"
#include "cli/lists.h"
#include "report/findings.h"
#include "report/verdicts.h"
#include "system/project_code.h"

namespace underpin {
namespace {

class WhyCommand : public Command {
 public:
  Usage usage() override {
    return {
        .name = "why",
        .summary = "Check whether something will load, from which files, and why not",
        .examples = {"underpin why build/demo", "underpin why --import numpy,torch --gpu sm_90",
                     "underpin why \"$CONDA_PREFIX\"", "underpin why --root image/ /usr/bin/app"},
        .options = {
            {"TARGET", "Programs, scripts, libraries, wheels or directories", &question_.targets},
            {"--import", "Follow these Python imports, in order", &imports_, "MODULE,..."},
            {"--python", "The Python for imports, wheels and modules", &question_.python, "EXE"},
            {"--host", "The program that opens the libraries", &question_.host, "PROGRAM"},
            {"--root", "Check inside this directory, as after chroot", &root_, "DIR"},
            {"--gpu", "Check CUDA code against these GPUs", &gpus_, "sm_NN,..."},
            {"-a,--all", "List every library and every file", &all_}}};
  }

  int run(const Context& context) override {
    forbid_project_code(context.environment, question_.targets);
    complete_question();
    const WhyAnswer answer = ask_why(question_, context.environment);
    const std::string refusals = join(answer.refusals, "; ");
    if (context.json) {
      std::vector<Json::Member> more = {{"targets", Json::array(answer.targets, verdict_json)}};
      if (!refusals.empty()) {
        more.emplace_back("error", refusals);
      }
      print_json(answer.findings, more);
    } else {
      print_answer(Console(Stream::output, context.environment), answer);
    }
    for (const std::string& refusal : answer.refusals) {
      Console(Stream::error, context.environment).refusal(refusal);
    }
    if (!refusals.empty()) {
      return exit_bad_input;
    }
    return has_error(answer.findings) ? exit_failure_found : exit_ok;
  }

 private:
  void complete_question() {
    question_.root = root_;
    question_.imports = module_names(imports_);
    if (question_.targets.empty() && question_.imports.empty()) {
      throw Error(
          "no target is given; run `underpin why PROGRAM` or `underpin why --import MODULE`");
    }
    for (const std::string& name : comma_separated(gpus_)) {
      const std::optional<Capability> capability = Capability::parse(name);
      if (!capability) {
        throw Error(format("`{}` is not a GPU architecture; write it as sm_86 or 8.6", name));
      }
      question_.gpus.push_back({*capability});
    }
  }

  void print_answer(const Console& console, const WhyAnswer& answer) const {
    for (const TargetVerdict& verdict : answer.targets) {
      print_verdict(console, verdict, all_);
    }
    if (!answer.findings.empty()) {
      console.blank_line();
      print_findings(console, answer.findings);
    }
  }

  WhyQuestion question_;
  Strings imports_;
  Strings gpus_;
  std::string root_;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_why_command() { return std::make_unique<WhyCommand>(); }

}  // namespace underpin
