#include "report/exports.h"

#include "base/escape.h"
#include "base/json.h"
#include "base/pattern.h"
#include "keep/needed_packages.h"
#include "keep/scripts.h"
#include "system/resources.h"
#include "system/terminal.h"

namespace underpin {
namespace {

std::string package_names(const Packages& packages) {
  Strings names;
  std::ranges::transform(packages, std::back_inserter(names), &Package::name);
  return join(names, " ");
}

bool is_plain_setting(const Exposure& exposure) {
  return exposure.mode == Exposure::Mode::set && exposure.path.empty() &&
         !contains(exposure.text, '/');
}

/// For a format that has only some kinds of packages, and at most plain settings.
void leave_out_the_rest(const Layers& layers, bool has_settings, ExportFile& file) {
  const NeededPackages needed(layers);
  if (!needed.of_distribution.empty()) {
    file.leave_out(format("these packages come from {}: {}",
                          origin_names.of(needed.of_distribution.front().origin),
                          package_names(needed.of_distribution)));
  }
  for (const Layer& layer : layers) {
    const Effects& effects = layer.effects;
    const bool is_said = effects.flags.empty() && effects.raised_limits.empty() &&
                         (has_settings ? std::ranges::all_of(effects.exposures, is_plain_setting)
                                       : effects.exposures.empty());
    if (has_layer(needed.unnamed, layer.id) || (layer.packages.empty() && !is_said)) {
      file.leave_out(format("repair {}, for {}, is not in this file; `underpin exec` uses it",
                            layer.id, repair_topic(layer)));
    }
  }
}

/// "3.12" if the packages are for one release of Python.
std::string python_release(const Layers& layers) {
  static const Pattern release(R"(/python(\d+\.\d+)t?/)");
  for (const Layer& layer : layers) {
    if (const Strings found = release.find_all(layer.effects.site.native()); !found.empty()) {
      return found.back();
    }
  }
  return "";
}

}  // namespace

void ExportFile::leave_out(const std::string& what) {
  left_out.push_back(what);
  add_line(format("# Note: {}.", printable(what)));
}

std::string repair_topic(const Layer& layer) {
  const std::string subject = fs::path(layer.subject).filename();
  return subject.empty() ? layer.code : format("{} {}", layer.code, subject);
}

ExportFile shell_export(const Layers& layers, const Changes& changes) {
  ExportFile script;
  // As commands, not comments: an unquoted `eval $(underpin env)` joins all lines into one.
  for (const Layer& layer : layers) {
    script.add_line(
        format(": {};", shell_quote(printable(format("{}: {}", layer.id, layer.summary)))));
  }
  for (const VariableChange& change : changes.variables) {
    const std::string line = shell_command_for(change);
    script.add_line((is_terminal(Stream::output) ? printable(line) : line) + ';');
  }
  for (const Resource resource : changes.raised_limits) {
    script.add_line(ulimit_command(resource) + ';');
  }
  return script;
}

ExportFile direnv_export() {
  return {"watch_file .underpin/repairs.toml; eval \"$(underpin env)\"\n"};
}

ExportFile conda_export(const Layers& layers) {
  const NeededPackages needed(layers);
  Strings specifications = releases_of(needed.of_conda_python, "=");
  std::ranges::copy(releases_of(needed.of_conda, "="), std::back_inserter(specifications));
  if (const std::string python = python_release(layers); !python.empty()) {
    specifications.insert(specifications.begin(), "python=" + python);
  }
  if (!needed.wheels.empty()) {
    specifications.insert(specifications.end(), {"pip", "pip:"});
  }
  ExportFile file{"channels:\n  - conda-forge\n"};
  file.add_line(specifications.empty() ? "dependencies: []" : "dependencies:");
  for (const std::string& specification : specifications) {
    file.add_line("  - " + specification);
  }
  for (const std::string& release : releases_of(needed.wheels, "==")) {
    file.add_line("      - " + release);
  }
  std::map<std::string, std::string> settings;
  for (const Layer& layer : layers) {
    for (const Exposure& exposure : layer.effects.exposures) {
      if (is_plain_setting(exposure)) {
        settings[exposure.variable] = exposure.text;
      }
    }
  }
  file.text += settings.empty() ? "" : "variables:\n";
  for (const auto& [name, value] : settings) {
    file.add_line(format("  {}: {}", name, Json(value).dump()));
  }
  leave_out_the_rest(layers, /*has_settings=*/true, file);
  return file;
}

ExportFile requirements_export(const Layers& layers) {
  const NeededPackages needed(layers);
  ExportFile file;
  for (const std::string& release : releases_of(needed.wheels, "==")) {
    file.add_line(release);
  }
  for (const Packages& packages : {needed.of_conda_python, needed.of_conda}) {
    if (!packages.empty()) {
      file.leave_out("these packages come from conda-forge: " +
                     join(releases_of(packages, "="), " "));
    }
  }
  leave_out_the_rest(layers, /*has_settings=*/false, file);
  return file;
}

}  // namespace underpin
