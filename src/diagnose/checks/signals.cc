#include "diagnose/checks/signals.h"

#include <cstring>

#include "diagnose/checks/python_command.h"
#include "diagnose/checks/resources.h"
#include "system/resources.h"
#include "why/why.h"

namespace underpin {
namespace {

/// The signal that killed the command, or a program under its shell.
int fatal_signal(const Ending& ending) {
  constexpr int shell_offset = 128;
  return ending.status() > shell_offset ? ending.status() - shell_offset : 0;
}

Finding killed(const Failure& failure) {
  Finding finding{Cause::out_of_memory, "", Severity::error,
                  "the command was killed because memory ran out"};
  check_memory(finding, {.traits = {.name = "sigkill"}}, failure);
  return finding;
}

/// A library of the wrong ABI, or a second copy of a runtime, loads without a word and crashes.
/// One that is cut short is mapped, and crashes the loader as it reads beyond the end.
std::optional<Finding> mismatch_behind_crash(const Failure& failure, int signal) {
  WhyQuestion question;
  for (const std::string& word : failure.words()) {
    if (const auto program = failure.environment.find_program(word)) {
      append_once(question.targets, program->native());
    }
  }
  if (question.targets.empty()) {
    return std::nullopt;
  }
  Findings hazards = signal == SIGBUS ? judge_imports_of_command(failure) : Findings();
  std::erase_if(hazards, [](const Finding& one) { return one.cause != Cause::broken_library; });
  std::ranges::move(ask_why(question, failure.environment).findings, std::back_inserter(hazards));
  for (Finding& hazard : hazards) {
    if (hazard.cause == Cause::broken_library ? signal == SIGBUS
                                              : hazard.severity == Severity::warning) {
      hazard.severity = Severity::error;
      hazard.evidence.insert(
          hazard.evidence.begin(),
          {format("the command was killed by signal {} ({}), and this is the likely reason", signal,
                  sigdescr_np(signal))});
      return std::move(hazard);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Finding> explain_fatal_signal(const Failure& failure) {
  const int signal = fatal_signal(failure.ending);
  if (failure.memory_kills && signal == SIGKILL) {
    return killed(failure);
  }
  if (signal == SIGILL) {
    Finding finding{Cause::illegal_instruction, "", Severity::error,
                    "the command reached an instruction that this CPU does not have, or a trap "
                    "that its compiler inserted"};
    check_cpu(finding, {}, failure);
    return finding;
  }
  const bool is_crash = signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS;
  return is_crash ? mismatch_behind_crash(failure, signal) : std::nullopt;
}

void check_cpu(Finding& finding, const Clue& /*clue*/, const Failure& /*failure*/) {
  static const Pattern flags_line(R"((?m)^(?P<kind>flags|Features)\s*: (?P<flags>.*))");
  auto line = flags_line.match(read_kernel_file("/proc/cpuinfo"));
  if (!line) {
    return;
  }
  const auto flags = words((*line)["flags"]);
  Strings lacking =
      (*line)["kind"] == "flags"
          ? Strings{"sse4_2", "avx", "avx2", "fma", "bmi2", "avx512f", "avx512_vnni", "amx_tile"}
          : Strings{"atomics", "asimddp", "sve"};
  std::erase_if(lacking, [&](const std::string& feature) { return contains(flags, feature); });
  finding.observe(lacking.empty() ? "this CPU has all the usual extensions"
                                  : format("this CPU lacks {}", join(lacking, ", ")));
  if (contains(flags, "hypervisor")) {
    finding.observe("this is a virtual machine, which may hide features of the host's CPU");
  }
}

}  // namespace underpin
