#include "keep/scripts.h"

#include "base/escape.h"
#include "system/resources.h"

namespace underpin {
namespace {

using Mode = Exposure::Mode;

/// conda has changed PATH by the time that it runs a deactivation script. So an entry is taken off
/// its list, and the old list is not put back.
constexpr auto drop_function = R"sh(  _underpin_drop() {
    eval "_underpin_list=:\${$1-}:"
    case $_underpin_list in
      *:"$2":*) _underpin_list=${_underpin_list%%:"$2":*}:${_underpin_list#*:"$2":} ;;
    esac
    _underpin_list=${_underpin_list#:}
    _underpin_list=${_underpin_list%:}
    if [ -n "$_underpin_list" ]; then export "$1=$_underpin_list"; else unset "$1"; fi
  }
)sh";

bool adds_entry(const VariableChange& change) {
  return change.mode == Mode::append || change.mode == Mode::prepend;
}

/// Those that get their old value back. An environment restores PATH by itself.
Strings saved_variables(const Changes& changes) {
  Strings names;
  for (const VariableChange& change : changes.variables) {
    if (!adds_entry(change) && change.variable != "PATH") {
      append_once(names, change.variable);
    }
  }
  return names;
}

}  // namespace

std::string shell_command_for(const VariableChange& change) {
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

std::string activation_script(const Changes& changes, std::string_view key,
                              const fs::path& deactivation_file) {
  std::string script = format("# Written by `underpin keep`.\n. {}\nexport _UNDERPIN_{}=on\n",
                              shell_quote(deactivation_file.native()), key);
  for (const std::string& name : saved_variables(changes)) {
    script += format("[ -z \"${{{0}+set}}\" ] || export _UNDERPIN_{1}_{0}=\"${0}\"\n", name, key);
  }
  for (const VariableChange& change : changes.variables) {
    script += shell_command_for(change) + '\n';
  }
  for (const Resource resource : changes.raised_limits) {
    script += ulimit_command(resource) + " 2>/dev/null || :\n";
  }
  return script;
}

std::string deactivation_script(const Changes& changes, std::string_view key) {
  std::string script =
      format("# Written by `underpin keep`.\nif [ -n \"${{_UNDERPIN_{}-}}\" ]; then\n{}", key,
             drop_function);
  for (const VariableChange& change : changes.variables) {
    if (adds_entry(change)) {
      script += format("  _underpin_drop {} {}\n", change.variable, shell_quote(change.value));
    }
  }
  for (const std::string& name : saved_variables(changes)) {
    script += format(
        "  if [ -n \"${{{0}+set}}\" ]; then export {1}=\"${0}\"; else unset {1}; fi\n  unset {0}\n",
        format("_UNDERPIN_{}_{}", key, name), name);
  }
  return script +
         format("  unset _UNDERPIN_{} _underpin_list\n  unset -f _underpin_drop\nfi\n", key);
}

}  // namespace underpin
