#include "why/start_errors.h"

#include "base/escape.h"
#include "loader/script.h"
#include "why/load_context.h"

namespace underpin {
namespace {

/// The kernel follows no more than four interpreters that are scripts; `env` can add a few.
constexpr int longest_script_chain = 8;

Finding absent_interpreter(const std::string& script, const std::string& name, const Root& root) {
  std::string state = contains(name, '/') ? "is missing" : "is not on PATH";
  if (contains(name, '/') && root.is_file(name)) {
    state = "cannot be executed (permission denied)";
  }
  Finding finding{Cause::missing_interpreter, name, Severity::error,
                  format("the interpreter {} {}", name, state)};
  finding.observe(format("it is in the #! line of {}", script));
  if (name.ends_with('\r')) {
    finding.observe("that line ends in a carriage return (a Windows line ending)");
    finding.remedies.push_back({"convert the script to Unix line endings",
                                shell_join({"sed", "-i", "s/\\r$//", "--", script})});
  } else if (contains(name, ' ')) {
    finding.remedies.push_back(
        {"the kernel passes the rest of the line as one word: use `env -S`"});
  } else {
    finding.remedies.push_back(
        {"install it, or correct the line; an environment that was moved must be created again"});
  }
  return finding;
}

}  // namespace

Finding built_for_other_cpu(const std::string& path, const std::string& built_for,
                            const Architecture& wanted) {
  Finding finding{Cause::wrong_architecture, fs::path(path).filename(), Severity::error,
                  format("{} is built for {}, not for {}", path, built_for, wanted.name())};
  finding.remedies.push_back({format(
      "get a build for {} Linux; to check it for its own system, pass --root", wanted.name())});
  return finding;
}

Finding lacks_execute_permission(const std::string& path) {
  Finding finding{Cause::permission_denied, path, Severity::error,
                  format("{} cannot be executed (permission denied)", path)};
  finding.remedies.push_back({"make it executable, unless its file system is mounted noexec",
                              shell_join({"chmod", "u+x", "--", path})});
  return finding;
}

std::variant<fs::path, Finding> follow_script(const fs::path& script,
                                              const Environment& environment, const Root& root) {
  fs::path current = script;
  for (int depth = 0; depth < longest_script_chain; ++depth) {
    int error = 0;
    const std::optional<Shebang> line = Shebang::parse(root.map(current, error).bytes());
    if (!line) {
      return current;
    }
    const bool is_started = root.is_program(line->interpreter);
    const std::optional<std::string> name = is_started ? line->program_behind_env() : std::nullopt;
    std::optional<fs::path> next = name.value_or(line->interpreter);
    if (name && !contains(*name, '/')) {
      next = root.find_program(*name, environment);
    }
    if (!next || !root.is_program(*next)) {
      return absent_interpreter(shown_path(current, root), name.value_or(line->interpreter), root);
    }
    current = *next;
  }
  return Finding{Cause::missing_interpreter, current, Severity::error,
                 format("the #! line of {} leads from script to script, and never to a program",
                        shown_path(script, root))};
}

}  // namespace underpin
