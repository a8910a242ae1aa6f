#include "diagnose/start_failure.h"

#include "base/escape.h"
#include "diagnose/checks/missing_tool.h"
#include "elf/elf_file.h"
#include "loader/script.h"

namespace underpin {
namespace {

/// The program that the kernel starts in order to run `file`.
std::string interpreter_of(const fs::path& file) {
  const ElfFile elf(file);
  if (const auto interpreter = elf.interpreter()) {
    return std::string(*interpreter);
  }
  return Shebang::parse(elf.content().view()).value_or(Shebang()).interpreter;
}

/// The kernel answers "no such file" for a file that exists, if its interpreter does not.
Finding missing_interpreter(const fs::path& program) {
  const std::string interpreter = interpreter_of(program);
  Finding finding{
      Cause::missing_interpreter, interpreter, Severity::error,
      format("{} exists, but its interpreter {} cannot be started", program, interpreter)};
  if (interpreter.ends_with('\r')) {
    finding.observe("the #! line ends in a carriage return (a Windows line ending)");
    finding.remedies.push_back({"convert the script to Unix line endings",
                                shell_join({"sed", "-i", "s/\\r$//", "--", program})});
  } else {
    finding.remedies.push_back({"install that interpreter, or use a build made for this system"});
  }
  return finding;
}

Finding not_executable(const std::string& name) {
  Finding finding{Cause::permission_denied, name, Severity::error,
                  format("{} cannot be executed (permission denied)", name)};
  if (is_folder(name)) {
    finding.summary = format("{} is a folder, not a program", name);
  } else if (is_file(name) && !is_program(name)) {
    finding.remedies.push_back({"make it executable, unless its file system is mounted noexec",
                                shell_join({"chmod", "u+x", "--", name})});
  }
  return finding;
}

/// execvp also answers EACCES when it only met a folder on PATH that this user cannot enter.
bool is_named_on_path(const std::string& name, const Environment& environment) {
  return std::ranges::any_of(environment.path_list("PATH"),
                             [&](const fs::path& folder) { return is_file(folder / name); });
}

}  // namespace

Finding explain_start_failure(const Failure& failure) {
  const std::string& name = failure.command.front();
  const bool is_path = contains(name, '/');
  const int error = failure.ending.start_error;
  if (error == EACCES && (is_path || is_named_on_path(name, failure.environment))) {
    return not_executable(name);
  }
  if (error != ENOENT && error != EACCES) {
    return {Cause::undetermined, name, Severity::error, os_error("start", name, error).what()};
  }
  if (const auto program = failure.environment.find_program(name)) {
    Finding finding = missing_interpreter(*program);
    blame_moved_environment(finding, finding.subject, failure);
    return finding;
  }
  Finding finding{Cause::missing_tool, name, Severity::error,
                  format("there is no file `{}`", name)};
  if (contains(name, ' ')) {
    finding.remedies.push_back(
        {"the whole command was passed as one argument; run it through a shell",
         shell_join({"underpin", "run", "--", "sh", "-c", name})});
  } else if (is_path || name.empty()) {
    return finding;
  } else if (is_program(name)) {
    finding.summary = format("{} is in the current folder, which is not on PATH", name);
    finding.remedies.push_back({"start it by its path", shell_quote("./" + name)});
  } else if (is_file(name) && name.ends_with(".py")) {
    finding.summary = format("{} is a Python script, not a program on PATH", name);
    Strings command = failure.command;
    command.insert(command.begin(), {"underpin", "run", "--", "python3"});
    finding.remedies.push_back({"run it with Python", shell_join(command)});
  } else {
    finding.summary = format("no program called {} is on PATH", name);
    check_missing_tool(finding, {}, failure);
  }
  return finding;
}

}  // namespace underpin
