#include "repair/activation.h"

#include "repair/store.h"

namespace underpin {
namespace {

using Mode = Exposure::Mode;

fs::path locate(const Exposure& exposure, const Layer& layer, const fs::path& project_root,
                const Environment& environment) {
  fs::path base;
  if (exposure.base == Exposure::Base::project) {
    base = project_root;
  } else if (exposure.base == Exposure::Base::packages) {
    base = Store(environment).prefix_of(layer.packages);
  }
  const fs::path path = exposure.path == "." ? base : base / exposure.path;
  return exposure.only.empty() ? path : Store(environment).view(path, exposure.only, exposure.as);
}

void add_launchers(const Effects& effects, const Environment& environment,
                   std::vector<VariableChange>& changes) {
  const auto put_first = [&](const char* variable, const Launchers& launchers) {
    if (!launchers.empty()) {
      const fs::path folder = Store(environment).folder_of(launchers);
      changes.push_back({variable, Mode::prepend, folder, folder});
    }
  };
  put_first("COMPILER_PATH", compiler_launchers(effects));
  if (contains(effects.compilers, Compiler::clang)) {
    for (const std::string& flag : effects.flags) {
      changes.push_back({"CCC_OVERRIDE_OPTIONS", Mode::add_word, '+' + flag});
    }
  }
  if (effects.jobs > 0) {
    put_first("PATH", job_launchers(effects.jobs, environment));
  }
}

void remove_entry(Environment& environment, const std::string& variable, const fs::path& folder) {
  const std::string list = environment.get(variable).value_or("");
  Strings kept;
  for (const std::string_view entry : split(list, list_separators(variable))) {
    if (fs::path(entry) != folder) {
      kept.emplace_back(entry);
    }
  }
  if (join(kept, ":").empty()) {
    environment.unset(variable);
  } else {
    environment.set(variable, join(kept, ":"));
  }
}

}  // namespace

bool is_available(const Layer& layer, const Environment& environment) {
  return layer.packages.empty() || Store(environment).has(layer.packages);
}

Changes changes_of(const Layers& layers, const fs::path& project_root,
                   const Environment& environment) {
  Changes changes;
  for (const Layer& layer : layers) {
    for (const Exposure& exposure : layer.effects.exposures) {
      const fs::path path = locate(exposure, layer, project_root, environment);
      changes.variables.push_back(
          {exposure.variable, exposure.mode, exposure.text + path.native(), path});
    }
    add_launchers(layer.effects, environment, changes.variables);
    for (const Resource resource : layer.effects.raised_limits) {
      append_once(changes.raised_limits, resource);
    }
  }
  return changes;
}

Environment with_changes(Environment environment, const Changes& changes) {
  for (const auto& [variable, mode, value, path] : changes.variables) {
    const std::string old = environment.get(variable).value_or("");
    switch (mode) {
      case Mode::append:
        environment.append_path(variable, value);
        break;
      case Mode::prepend:
        environment.prepend_path(variable, value);
        break;
      case Mode::remove:
        remove_entry(environment, variable, value);
        break;
      case Mode::add_word:
        environment.set(variable, old.empty() ? value : format("{} {}", old, value));
        break;
      case Mode::set:
        environment.set(variable, value);
        break;
      case Mode::unset:
        environment.unset(variable);
        break;
    }
  }
  for (const Resource resource : changes.raised_limits) {
    environment.raise_limit(resource);
  }
  return environment;
}

}  // namespace underpin
