#include "cli/commands.h"
#include "cli/probe_limit.h"
#include "doctor/doctor.h"
#include "report/checks.h"
#include "report/findings.h"
#include "verify/verifier.h"

namespace underpin {
namespace {

class VerifyCommand : public Command {
 public:
  Usage usage() override {
    return {.name = "verify",
            .summary = "Prove that CUDA, MPI and frameworks compute",
            .examples = {"underpin verify", "underpin verify cuda mpi",
                         "underpin verify torch --device gpu --python .venv/bin/python"},
            .options = {
                {"WHAT", join(all_names(), ", ") + "; by default, all that are installed", &names_},
                {"--device", "Where frameworks must compute; by default, on a GPU if one works",
                 &device_, "cpu|gpu"},
                {"--python", "The Python that has the frameworks", &options_.python, "EXE"},
                {"--ranks", "How many MPI ranks to start; the default is 2", &options_.ranks, "N"},
                limit_.option()}};
  }

  int run(const Context& context) override {
    complete_options();
    const Strings names = chosen_names();
    const Console console(Stream::output, context.environment);
    Verifier verifier(limit_.prober(context.environment), options_);
    std::vector<Check> checks;
    Findings findings;
    for (const std::string& name : names) {
      checks.push_back(verifier.run(name, !names_.empty()));
      for (const Finding& finding : checks.back().findings) {
        if (std::ranges::count(findings, finding.summary, &Finding::summary) == 0) {
          findings.push_back(finding);
        }
      }
      if (!context.json) {
        print_check(console, checks.back());
      }
    }
    sort_by_severity(findings);
    if (context.json) {
      print_json(findings, {{"checks", Json::array(checks, check_json)}});
    } else {
      console.blank_line();
      if (!findings.empty()) {
        print_findings(console, findings);
        console.blank_line();
      }
      print_tally(console, checks);
    }
    return has_error(findings) ? exit_failure_found : exit_ok;
  }

 private:
  static Strings all_names() { return {check_names.begin(), check_names.end()}; }

  void complete_options() {
    constexpr int most_ranks = 1024;
    if (options_.ranks < 2 || options_.ranks > most_ranks) {
      throw Error(
          format("--ranks takes 2 to {}: a test with one rank cannot detect a wrong launcher",
                 most_ranks));
    }
    if (device_ == "cpu") {
      options_.device = VerifyOptions::Device::cpu;
    } else if (device_ == "gpu" || device_ == "cuda") {
      options_.device = VerifyOptions::Device::gpu;
    } else if (!device_.empty()) {
      throw Error(format("--device takes cpu or gpu, not `{}`", device_));
    }
  }

  Strings chosen_names() const {
    Strings chosen;
    for (const std::string& given : names_) {
      const std::string name = replace_all(lower_case(given), "pytorch", "torch");
      if (!contains(check_names, name)) {
        throw Error(
            format("`{}` is not a check; the checks are {}", given, join(all_names(), ", ")));
      }
      append_once(chosen, name);
    }
    return chosen.empty() ? all_names() : chosen;
  }

  Strings names_;
  std::string device_;
  VerifyOptions options_;
  ProbeLimit limit_{120};
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace underpin
