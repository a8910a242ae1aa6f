#include "report/exports.h"

#include "base/escape.h"
#include "report/console.h"
#include "supply/copies.h"
#include "system/resources.h"
#include "system/terminal.h"

namespace underpin {
namespace {

using Mode = Exposure::Mode;

std::string shell_export(const VariableChange& change) {
  const std::string value = shell_quote(change.value);
  switch (change.mode) {
    case Mode::append:
      return shell_append(change.variable, change.value);
    case Mode::prepend:
      return shell_prepend(change.variable, change.value);
    case Mode::remove:
      return format(
          R"sh(export {0}="$(printf %s "${{{0}-}}" | tr : '\n' | {{ grep -vxF -e {1} -e {1}/ || :; }} | paste -sd :)")sh",
          change.variable, value);
    case Mode::add_word:
      return format(R"(export {0}="${{{0}:+${0} }}"{1})", change.variable, value);
    case Mode::unset:
      return "unset " + change.variable;
    case Mode::set:
      break;
  }
  return format("export {}={}", change.variable, value);
}

std::string dockerfile_line(const VariableChange& change) {
  std::string value = printable(change.value);
  for (const char* special : {"\\", "\"", "$"}) {
    value = replace_all(value, special, format("\\{}", special));
  }
  switch (change.mode) {
    case Mode::append:
    case Mode::add_word:
      return format(R"(ENV {0}="${{{0}:+${0}{1}}}{2}")", change.variable,
                    change.mode == Mode::append ? ':' : ' ', value);
    case Mode::prepend:
      return format(R"(ENV {0}="{1}${{{0}:+:${0}}}")", change.variable, value);
    case Mode::remove:
      return format(R"(# Leave "{}" out of {}.)", value, change.variable);
    case Mode::set:
    case Mode::unset:
      break;
  }
  return format(R"(ENV {}="{}")", change.variable, value);
}

}  // namespace

void print_shell_exports(const Layers& layers, const Changes& changes) {
  std::string script;
  // As commands, not comments: an unquoted `eval $(underpin env)` joins all lines into one.
  for (const Layer& layer : layers) {
    script += format(": {};\n", shell_quote(printable(format("{}: {}", layer.id, layer.summary))));
  }
  for (const VariableChange& change : changes.variables) {
    const std::string line = shell_export(change);
    script += (is_terminal(Stream::output) ? printable(line) : line) + ";\n";
  }
  for (const Resource resource : changes.raised_limits) {
    script += ulimit_command(resource) + ";\n";
  }
  print_data(script);
}

void print_dockerfile(const Layers& layers, const Changes& changes) {
  std::string text;
  for (const Layer& layer : layers) {
    text += format("# {}.\n", printable(format("{}: {}", layer.id, layer.summary)));
  }
  if (std::ranges::any_of(changes.variables,
                          [](const VariableChange& change) { return is_in_store(change.value); })) {
    text +=
        "# These paths are in this user's cache, which this step fills.\nRUN underpin fix --replay "
        "--trust\n";
  }
  for (const VariableChange& change : changes.variables) {
    text += dockerfile_line(change) + '\n';
  }
  for (const Resource resource : changes.raised_limits) {
    text += format("# Start the step that needs it with: {}\n", ulimit_command(resource));
  }
  print_data(text);
}

}  // namespace underpin
