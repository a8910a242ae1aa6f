#include "diagnose/crash_advice.h"

#include <csignal>

#include "base/pattern.h"
#include "elf/elf_file.h"
#include "knowledge/causes.h"
#include "loader/script.h"
#include "python/choice.h"

namespace underpin {
namespace {

constexpr const char* use_gdb = "run it under gdb to see which native function crashes";
constexpr const char* use_faulthandler =
    "run it with `python -X faulthandler` to see which line of Python crashes";

bool is_crash_signal(int signal) {
  return signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGFPE;
}

bool shows_crash(const Finding& finding, const Failure& failure) {
  static const Pattern crash(
      R"(Segmentation fault|段错误|SIGSEGV|SIGABRT|Bus error|core dumped|(?:^|\d |: )Aborted(?:$|  )|double free|\(\): invalid|stack smashing)");
  constexpr int shell_offset = 128;
  return is_crash_signal(failure.ending.status() - shell_offset) ||
         std::ranges::any_of(finding.evidence, [](const Evidence& one) {
           return one.log_line && crash.found_in(one.text);
         });
}

bool is_python_script(const fs::path& program) {
  const ElfFile file(program);
  const std::optional<Shebang> line = Shebang::parse(file.content().view());
  return line && is_python_name(line->program_behind_env().value_or(line->interpreter));
}

bool runs_python(const Failure& failure) {
  return std::ranges::any_of(failure.words(), [&](const std::string& word) {
    const auto program = failure.environment.find_program(word);
    return is_python_name(word) || (program && is_python_script(*program));
  });
}

/// A command that crashed under repairs needs them in order to get that far again.
std::string run_again(const Strings& command, const Failure& failure) {
  const bool has_repairs = failure.environment.variables() != failure.user_environment.variables();
  return (has_repairs ? "underpin exec -- " : "") + shell_join(command);
}

Remedy faulthandler_for_command(const Failure& failure) {
  Strings command = failure.command;
  if (failure.ending.signal != 0 && is_python_name(command.front())) {
    command.insert(command.begin() + 1, {"-X", "faulthandler"});
    return {use_faulthandler, run_again(command, failure)};
  }
  // The variable also reaches a Python that a script, a launcher or another Python starts.
  command.insert(command.begin(), {"env", "PYTHONFAULTHANDLER=1"});
  return {format("{}; this variable does the same", use_faulthandler), run_again(command, failure)};
}

std::optional<Remedy> way_to_locate_crash(const Failure& failure) {
  static const Pattern python_in_log(R"(\bpython[\d.]*\s|\.py\b)");
  const bool has_traceback = contains_text(failure.log.ending, "(most recent call first)");
  if (failure.command.empty()) {
    if (!has_traceback && python_in_log.found_in(failure.log.opening + failure.log.ending)) {
      return Remedy{use_faulthandler, "python -X faulthandler SCRIPT"};
    }
    return Remedy{
        format("{}{}", use_gdb, has_traceback ? "" : "; for Python, use `python -X faulthandler`"),
        "gdb -batch -ex run -ex backtrace --args COMMAND"};
  }
  if (!has_traceback && runs_python(failure)) {
    return faulthandler_for_command(failure);
  }
  const auto program = failure.environment.find_program(failure.command.front());
  if (failure.ending.signal == 0 || !program || ElfFile(*program).defect()) {
    return std::nullopt;  // gdb would watch the wrong process
  }
  Strings command = failure.command;
  command.insert(command.begin(), {"gdb", "-batch", "-ex", "run", "-ex", "backtrace", "--args"});
  return Remedy{use_gdb, run_again(command, failure)};
}

}  // namespace

void add_crash_advice(Finding& finding, const Failure& failure) {
  if (finding.cause != Cause::undetermined || !shows_crash(finding, failure)) {
    return;
  }
  if (std::optional<Remedy> remedy = way_to_locate_crash(failure)) {
    // It is more exact than the manual's advice, and less so than a signature's.
    const std::string& general = manual_of(finding.cause).guidance.remedies.front().text;
    finding.remedies.insert(std::ranges::find(finding.remedies, general, &Remedy::summary),
                            std::move(*remedy));
  }
}

}  // namespace underpin
