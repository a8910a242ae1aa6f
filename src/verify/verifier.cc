#include "verify/verifier.h"

#include "diagnose/diagnose.h"
#include "doctor/doctor.h"
#include "doctor/trial_output.h"

namespace underpin {
namespace {

fs::path python_to_verify(const std::string& named, const Environment& environment) {
  if (named.empty()) {
    return default_python(environment).value_or("");
  }
  const auto program = environment.find_program(named);
  if (!program) {
    throw Error(format(
        "--python: `{}` is not a program; pass the path of a Python, such as .venv/bin/python",
        named));
  }
  return contains(named, '/') ? fs::absolute(*program)
                              : first_on_path(named, environment).value_or(fs::absolute(*program));
}

}  // namespace

Verifier::Verifier(Prober prober, VerifyOptions options)
    : prober_(std::move(prober)),
      options_(std::move(options)),
      loader_(prober_.environment()),
      host_(observe_host(loader_)),
      settings_(observe_settings(prober_.environment())),
      python_(python_to_verify(options_.python, prober_.environment())) {}

Check Verifier::run(const std::string& name, bool is_asked_for) {
  Check check = name == "cuda"   ? check_cuda()
                : name == "nccl" ? check_nccl()
                : name == "mpi"  ? check_mpi()
                                 : check_framework(name);
  if (check.result == Check::Result::skipped && !is_asked_for) {
    check.findings.clear();
  }
  return check;
}

const GpuStack& Verifier::gpu() {
  if (!gpu_) {
    gpu_ = observe_gpu_stack(host_, prober_);
  }
  return *gpu_;
}

const CudaStack& Verifier::cuda() {
  if (!cuda_) {
    cuda_ = observe_cuda_stack(observe_tools(prober_), loader_, prober_);
  }
  return *cuda_;
}

const NeedSearch& Verifier::frameworks() {
  if (!frameworks_) {
    frameworks_ = ask_python(python_, {check_names.begin(), check_names.end()}, prober_);
  }
  return *frameworks_;
}

Finding Verifier::gpu_obstacle() { return judge_driver(gpu(), host_, settings_, true).front(); }

Finding Verifier::diagnose_trial(const Strings& command, const Trial& trial) const {
  if (trial.timed_out) {
    return {.summary = format("it did not end within {} s", prober_.limit().count()),
            .remedies = {{"on a slow machine, use --timeout to wait longer"}}};
  }
  const Environment& environment = prober_.environment();
  return diagnose({command, environment, environment, trial.ending, read_trial(trial)}).front();
}

}  // namespace underpin
