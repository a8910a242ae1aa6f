#include "base/escape.h"
#include "base/version_range.h"
#include "doctor/doctor.h"
#include "doctor/remedies.h"
#include "doctor/trial_output.h"

namespace underpin {
namespace {

Finding cxx_finding(const Compilation& compilation) {
  Finding finding = explain_trial(
      compilation.trial, format("{} cannot build a small C++ program", compilation.compiler));
  if (compilation.trial.ending.status() == 127 && finding.cause == Cause::undetermined) {
    finding.cause = Cause::missing_tool;
    finding.subject = compilation.compiler;
  }
  return finding;
}

void offer_nvcc_way(Finding& finding, const NvccWay& way, const Toolkit& toolkit) {
  const std::string flags(trim((way.host ? format("-ccbin {} ", way.host->path) : "") + way.flag));
  finding.observe(
      format("with {}{}, it compiles", flags, way.host ? format(" ({})", way.host->version) : ""));
  const std::string summary =
      format("give nvcc {}{}", flags, way.host ? ", in a new build folder" : "");
  const bool reads_variable = !version_less(toolkit.version, "11.5");
  if (reads_variable) {
    finding.remedies = {way.host ? set_variables(summary, {{"NVCC_APPEND_FLAGS", flags},
                                                           {"CUDAHOSTCXX", way.host->path}})
                                 : add_flag_to(summary, "NVCC_APPEND_FLAGS", flags)};
    return;
  }
  finding.remedies = {{summary + "; this nvcc only takes flags from the build's files"}};
  if (way.host && way.flag.empty()) {
    finding.remedies.push_back(
        set_variables("with CMake, select that compiler in a new build folder",
                      {{"CUDAHOSTCXX", way.host->path}}));
  }
}

Finding nvcc_finding(const Machine& machine) {
  const Compilations& tried = machine.compilations;
  const Toolkit& toolkit = machine.cuda.toolkits.front();
  const bool is_intrinsics = contains_text(tried.nvcc->trial.output, "intrin.h");
  Finding finding = explain_trial(
      tried.nvcc->trial,
      format("nvcc {} cannot compile {} with its host compiler and glibc {}", toolkit.version,
             is_intrinsics ? "<immintrin.h>" : "a small file", machine.host.glibc));
  if (finding.cause == Cause::undetermined && (tried.working_way || is_intrinsics)) {
    finding.cause = Cause::toolkit_header_conflict;
    finding.subject = fs::path(finding.subject).filename();
  }
  const bool is_host_fault = finding.cause == Cause::host_compiler_unsupported ||
                             finding.cause == Cause::toolkit_header_conflict;
  if (is_host_fault && !toolkit.newest_gcc.empty()) {
    finding.observe(format("{} accepts GCC up to {}", toolkit.nvcc, toolkit.newest_gcc));
  }
  if (!machine.cuda.has_chosen_toolkit()) {
    finding.severity = Severity::warning;
  }
  if (tried.working_way) {
    offer_nvcc_way(finding, *tried.working_way, toolkit);
  } else if (is_host_fault) {
    finding.observe(
        tried.failing_hosts.empty()
            ? "no other compiler is installed that could be tried"
            : format("no installed compiler works; {} tried", tried.failing_hosts.size()));
  }
  return finding;
}

/// C and C++ objects of two GCC releases often link, and then need the newer one's libraries.
std::optional<Finding> judge_compiler_pair(const ToolCopies& tools) {
  const auto c = default_tool(tools, "gcc");
  const auto cxx = default_tool(tools, "g++");
  if (!c || !cxx || c->version.empty() || cxx->version.empty() ||
      leading_parts(c->version, 1) == leading_parts(cxx->version, 1)) {
    return std::nullopt;
  }
  Finding finding{Cause::environment_shadowing, "g++", Severity::warning,
                  format("gcc is {} but g++ is {}", c->version, cxx->version)};
  finding.observe(format("PATH gives {} and {}", c->path, cxx->path));
  finding.remedies.push_back({"set CC and CXX to compilers of the same version"});
  return finding;
}

}  // namespace

Findings judge_compilers(const Machine& machine) {
  Findings findings;
  const Compilations& tried = machine.compilations;
  const bool cxx_fails = tried.cxx && !tried.cxx->trial.succeeded();
  if (cxx_fails) {
    findings.push_back(cxx_finding(*tried.cxx));
  }
  if (tried.nvcc && !tried.nvcc->trial.succeeded()) {
    Finding finding = nvcc_finding(machine);
    if (cxx_fails && !tried.working_way) {
      ++findings.front().follow_on_errors;
    } else {
      findings.push_back(finding);
    }
  }
  if (const auto finding = judge_compiler_pair(machine.tools)) {
    findings.push_back(*finding);
  }
  for (const Tool& tool : machine.tools) {
    if (tool.version.empty() && (tool.family == "cmake" || tool.family == "python")) {
      findings.push_back({.cause = Cause::missing_tool,
                          .subject = tool.family,
                          .severity = Severity::warning,
                          .summary = format("{} is first on PATH and does not start", tool.path),
                          .remedies = {{"see why", shell_join({"underpin", "run", "--", tool.path,
                                                               "--version"})}}});
    }
  }
  return findings;
}

}  // namespace underpin
