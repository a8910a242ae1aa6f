#include "keep/hooks.h"

#include "base/escape.h"
#include "base/json.h"
#include "base/pattern.h"
#include "environments/installers.h"
#include "keep/scripts.h"
#include "machine/prober.h"

namespace underpin {
namespace {

constexpr std::uint64_t largest_activate_script = 1'000'000;

/// venv, virtualenv and uv all start that function with this line.
constexpr std::string_view deactivate_head = "deactivate () {\n";

/// A kernel's own `env` cannot add to a variable that may be unset, so a shell starts the Python.
std::string kernel_specification(const Hook& hook, const fs::path& script) {
  const Strings arguments = {"/bin/sh",
                             "-c",
                             R"(PATH=${1%/*}:$PATH && . "$0" && exec "$@")",
                             script,
                             hook.python,
                             "-m",
                             "ipykernel_launcher",
                             "-f",
                             "{connection_file}"};
  return Json::object({{"argv", Json::array(arguments, std::identity())},
                       {"display_name", hook.place.filename().native()},
                       {"language", "python"}})
             .dump() +
         '\n';
}

void write_with_folder(const fs::path& file, std::string_view text) {
  make_folders(file.parent_path());
  write_file(file, text);
}

void remove_with_empty_folders(fs::path file, const fs::path& top) {
  fs::remove(file);
  for (std::error_code has_others;
       (file = file.parent_path()) != top && fs::remove(file, has_others);) {
  }
}

}  // namespace

void KeptScripts::write(const Changes& changes) const {
  write_with_folder(deactivation(), deactivation_script(changes, key()));
  write_file(activation(), activation_script(changes, key(), deactivation()));
}

fs::path KeptScripts::file_of(const Hook& hook) const {
  switch (hook.kind) {
    case Hook::Kind::venv:
      return hook.place / "bin/activate";
    case Hook::Kind::conda:
      return conda_file(hook, "activate");
    case Hook::Kind::kernel:
      break;
  }
  return hook.place / "kernel.json";
}

bool KeptScripts::is_attached(const Hook& hook) const {
  return contains_text(read_settings_file(file_of(hook)), key());
}

void KeptScripts::attach(const Hook& hook) const {
  const fs::path file = file_of(hook);
  if (hook.kind == Hook::Kind::kernel) {
    write_with_folder(file, kernel_specification(hook, activation()));
  } else if (!hook_for_environment(hook.place)) {
    return;  // the user has deleted that environment
  } else if (hook.kind == Hook::Kind::conda) {
    write_with_folder(file, line_to_run(activation()));
    write_with_folder(conda_file(hook, "deactivate"), line_to_run(deactivation()));
  } else {
    std::string text = without_own_lines(file);
    if (const std::size_t head = text.find(deactivate_head); head != std::string::npos) {
      text.insert(head + deactivate_head.size(), "    " + line_to_run(deactivation()));
    }
    write_file(file, text + (text.ends_with('\n') ? "" : "\n") + line_to_run(activation()));
  }
}

void KeptScripts::detach(const Hook& hook) const {
  const fs::path file = file_of(hook);
  if (!is_file(file)) {
    return;
  }
  if (hook.kind == Hook::Kind::venv) {
    write_file(file, without_own_lines(file));
    return;
  }
  remove_with_empty_folders(
      file, hook.kind == Hook::Kind::kernel ? hook.place.parent_path() : hook.place);
  if (hook.kind == Hook::Kind::conda) {
    remove_with_empty_folders(conda_file(hook, "deactivate"), hook.place);
  }
}

/// Another user of the environment may not be able to read the script.
std::string KeptScripts::line_to_run(const fs::path& script) const {
  return format("[ ! -r {0} ] || . {0} # underpin keep {1}\n", shell_quote(script.native()), key());
}

std::string KeptScripts::without_own_lines(const fs::path& file) const {
  const std::string text = read_file(file, largest_activate_script);
  Strings lines;
  for (const std::string_view line : split(text, "\n")) {
    if (!line.ends_with("# underpin keep " + key())) {
      lines.emplace_back(line);
    }
  }
  return join(lines, "\n");
}

/// conda runs these in the order of their names, and this one must see what the packages' own set.
fs::path KeptScripts::conda_file(const Hook& hook, std::string_view phase) const {
  return hook.place / format("etc/conda/{}.d/zz-underpin-{}.sh", phase, key());
}

std::optional<Hook> hook_for_environment(const fs::path& prefix) {
  if (is_file(prefix / "pyvenv.cfg") && is_file(prefix / "bin/activate") &&
      is_writable(prefix / "bin")) {
    return Hook{Hook::Kind::venv, prefix};
  }
  if (is_folder(prefix / "conda-meta") && is_writable(prefix)) {
    return Hook{Hook::Kind::conda, prefix};
  }
  return std::nullopt;
}

Hook hook_for_kernel(const std::string& name, const fs::path& python,
                     const Environment& environment) {
  static const Pattern kernel_name(R"(^[A-Za-z0-9][\w.-]*$)");
  if (!kernel_name.found_in(name)) {
    throw Error(
        format("`{}` cannot be a kernel's name; use letters, digits, `.`, `_` and `-`", name));
  }
  const Inventory inventory(PythonInstallation::find(python, environment, Root()));
  if (inventory.find("ipykernel") == nullptr) {
    throw Error(format("{} cannot be a kernel, because it has no ipykernel; install it with `{}`",
                       python, InstallerCommands(inventory, false).install({"ipykernel"})));
  }
  const fs::path own_folder = environment.get("JUPYTER_DATA_DIR").value_or("");
  const fs::path jupyter =
      own_folder.is_absolute() ? own_folder : environment.data_folder().parent_path() / "jupyter";
  return {Hook::Kind::kernel, jupyter / "kernels" / lower_case(name), python};
}

}  // namespace underpin
