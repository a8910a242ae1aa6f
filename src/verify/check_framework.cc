#include "base/pattern.h"
#include "doctor/doctor.h"
#include "doctor/trial_output.h"
#include "system/probe_files.h"
#include "verify/verifier.h"

namespace underpin {
namespace {

struct FrameworkStep {
  std::string_view key;
  std::string_view title;
  std::string_view right_numbers;
};

/// As probes/frameworks.py computes them.
constexpr auto framework_steps = std::to_array<FrameworkStep>(
    {{"product", "a product of matrices", "58 64 139 154"},
     {"cast_sum", "the sum of a negated boolean tensor cast to float32", "1 1 1 1 1 1"}});

/// What the script told, by key. For `step`, that is the one that it began last.
std::map<std::string, std::string, std::less<>> told_by_script(const std::string& output) {
  constexpr std::string_view mark = "underpin ";
  std::map<std::string, std::string, std::less<>> told;
  for (std::string_view line : split(output, "\n")) {
    if (line.starts_with(mark)) {
      line.remove_prefix(mark.size());
      const std::string_view key = line.substr(0, line.find(' '));
      told[std::string(key)] = trim(line.substr(key.size()));
    }
  }
  return told;
}

/// MindSpore prints a call stack of its own below the exception.
std::string last_exception(const std::string& output) {
  static const Pattern exception(R"((?m)^([\w.]*(?:Error|Exception)\b.*))");
  const Strings found = exception.find_all(output);
  return found.empty() ? std::string(split(trim(output), "\n").back()) : found.back();
}

bool names_gpu(const std::string& device) { return !lower_case(device).starts_with("cpu"); }

Finding framework_bug(const std::string& title, const FrameworkStep& step, std::string what) {
  return {.cause = Cause::source_bug,
          .subject = std::string(step.key == "product" ? "matmul" : "cast"),
          .summary = format("{} gets {} wrong", title, step.title),
          .evidence = {{std::move(what)}},
          .remedies = {{"try another release or build of it, and report this to its developers"}},
          .avoid = {"do not reinstall drivers or toolkits for this"}};
}

Finding cpu_only_finding(const std::string& name, std::string summary) {
  return {
      .cause = Cause::cpu_only_build,
      .subject = name,
      .summary = std::move(summary),
      .remedies = {{"install its build for CUDA or ROCm; to test on the CPU, pass --device cpu"}}};
}

/// The test runs in a folder of its own. The user's Python looks in this one first.
Findings namesakes_here(const std::string& name) {
  for (const fs::path& file : Paths{fs::path(name) / "__init__.py", name + ".py"}) {
    if (is_file(file)) {
      return {
          {.cause = Cause::source_tree_shadows_package,
           .subject = name,
           .severity = Severity::warning,
           .summary = format(
               "a Python that starts in this folder imports {}, and not the {} that was tested",
               file, name),
           .remedies = {{"if you do not want that, rename it or start Python in another folder"}}}};
    }
  }
  return {};
}

}  // namespace

/// A build for ROCm has no use for NVIDIA's driver.
std::optional<Finding> Verifier::obstacle_for(const std::string& platform) {
  if (platform != "rocm") {
    return gpu().works() ? std::nullopt : std::optional(gpu_obstacle());
  }
  if (!gpu().amd.has_card && gpu().amd.gpus.empty()) {
    return Finding{
        .cause = Cause::gpu_not_visible,
        .summary = "this build is for ROCm, but no AMD GPU is visible here",
        .remedies = {{"install the build for this machine's GPU, or pass --device cpu"}}};
  }
  const Findings faults = judge_amd(gpu().amd, true);
  return has_error(faults) ? std::optional(faults.front()) : std::nullopt;
}

/// Nothing if the framework got to the GPU, or failed for another reason.
std::optional<Finding> Verifier::why_not_on_gpu(const std::string& name, const std::string& title,
                                                const Trial& trial) {
  auto told = told_by_script(trial.output);
  if (told["build"] == "cpu") {
    return cpu_only_finding(name, title + " is a CPU-only build");
  }
  const bool is_on_cpu = !told["device"].empty() && !names_gpu(told["device"]);
  std::optional<Finding> obstacle =
      is_on_cpu || told["step"] == "device" ? obstacle_for(told["platform"]) : std::nullopt;
  if (obstacle || !is_on_cpu) {
    return obstacle;
  }
  Finding finding = diagnose_trial({python_, "-c", "import " + name}, trial);
  if (finding.cause != Cause::undetermined) {
    return finding;
  }
  return cpu_only_finding(
      name, title + " fell back to the CPU" + (gpu().works() ? ", though the GPU works" : ""));
}

Check Verifier::check_framework(const std::string& name) {
  if (python_.empty()) {
    return Check::skipped(
        name, {Cause::missing_tool, "python3", Severity::error, "no Python is on PATH"});
  }
  if (const auto& failure = frameworks().python_failure) {
    return Check::skipped(name,
                          explain_trial(*failure, format("{} cannot run a small script", python_)));
  }
  if (std::ranges::count(frameworks().installed, name, &InstalledItem::name) == 0) {
    return Check::skipped(name, {Cause::python_module_missing, name, Severity::error,
                                 format("{} is not installed for {}", name, python_)});
  }
  using Device = VerifyOptions::Device;
  const bool wants_gpu =
      options_.device == Device::gpu || (options_.device == Device::expected && gpu().works());
  const TemporaryFolder folder(prober_.scratch_parent());
  const fs::path script = folder.path() / "frameworks.py";
  write_file(script, probes::frameworks_script());
  const Trial trial =
      prober_.run({python_, script, name, wants_gpu ? "gpu" : "cpu"}, folder.path());

  auto told = told_by_script(trial.output);
  const std::string title(trim(format("{} {}", name, told["version"])));
  if (auto fault = wants_gpu ? why_not_on_gpu(name, title, trial) : std::nullopt) {
    return Check::failed(name, *fault);
  }
  for (const FrameworkStep& step : framework_steps) {
    const auto numbers = told.find(step.key);
    if (numbers != told.end() && numbers->second != step.right_numbers) {
      return Check::failed(name, framework_bug(title, step,
                                               format("on {} it gives {}, not {}", told["device"],
                                                      numbers->second, step.right_numbers)));
    }
  }
  if (trial.succeeded() && told.contains(framework_steps.back().key)) {
    Check check =
        Check::passed(name, format("{} multiplied, cast and summed on {}", title, told["device"]));
    check.findings = namesakes_here(name);
    return check;
  }
  Finding finding = diagnose_trial({python_, "-c", "import " + name}, trial);
  // It has multiplied on this device, so an error that no fault of the machine explains is its own.
  if (told["step"] == "cast_sum" && trial.ending.exit_code == 1 && !trial.timed_out &&
      (finding.cause == Cause::undetermined || finding.cause == Cause::source_bug)) {
    finding =
        framework_bug(title, framework_steps.back(), "it raises " + last_exception(trial.output));
  }
  finding.observe(format("{} stopped at the step `{}`", title, told["step"]));
  return Check::failed(name, finding);
}

}  // namespace underpin
