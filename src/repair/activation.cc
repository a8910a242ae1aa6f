#include "repair/activation.h"

#include "repair/store.h"
#include "supply/prefix.h"
#include "system/overlay.h"

namespace underpin {
namespace {

using Mode = Exposure::Mode;

fs::path locate(const Exposure& exposure, const Layer& layer, const fs::path& project_root,
                const Environment& environment) {
  fs::path base;
  if (exposure.base == Exposure::Base::project) {
    base = project_root;
  } else if (exposure.base == Exposure::Base::packages) {
    base = prefix_of(layer, project_root, environment);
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
  if (std::ranges::count(effects.exposures, link_first_variable, &Exposure::variable) > 0) {
    put_first("COMPILER_PATH", linker_launchers());
  }
  if (contains(effects.compilers, Compiler::clang)) {
    for (const std::string& flag : effects.flags) {
      changes.push_back({"CCC_OVERRIDE_OPTIONS", Mode::add_word, '+' + flag});
    }
  }
  if (effects.jobs > 0) {
    put_first("PATH", job_launchers(effects.jobs, environment));
  }
}

}  // namespace

bool is_available(const Layer& layer, const Environment& environment) {
  if (layer.packages.empty()) {
    return true;
  }
  const Store store(environment);
  return layer.effects.extends_prefix ? store.without_tree(layer.packages).empty()
                                      : store.has(layer.packages, layer.effects.site);
}

fs::path prefix_of(const Layer& layer, const fs::path& project_root,
                   const Environment& environment) {
  const Store store(environment);
  return layer.effects.extends_prefix ? store.prefix_of_project(project_root)
                                      : store.prefix_of(layer.packages, layer.effects.site);
}

void ready_prefix(const Layers& layers, const fs::path& project_root,
                  const Environment& environment) {
  struct IsOnTrial {};
  const Packages packages = packages_in_prefix(layers);
  if (packages.empty()) {
    return;
  }
  const Store store(environment);
  const Strings present = store.hashes_in_prefix(project_root);
  if (present == hashes_of(packages)) {
    return;
  }
  try {
    const FileLock held = store.lock_prefix(project_root, [&] {
      if (std::ranges::all_of(packages,
                              [&](const Package& one) { return contains(present, one.sha256); })) {
        throw IsOnTrial();
      }
    });
    store.lay_out(project_root, packages);
  } catch (const IsOnTrial&) {
    return;
  }
}

Changes changes_of(const Layers& layers, const fs::path& project_root,
                   const Environment& environment) {
  Changes changes;
  const auto expose = [&](const Exposure& exposure, const Layer& layer) {
    const fs::path path = locate(exposure, layer, project_root, environment);
    changes.variables.push_back(
        {exposure.variable, exposure.mode, exposure.text + path.native(), path});
  };
  bool has_prefix = false;
  for (const Layer& layer : layers) {
    if (layer.effects.extends_prefix && !std::exchange(has_prefix, true)) {
      const fs::path prefix = prefix_of(layer, project_root, environment);
      const fs::path launchers = Store(environment).folder_of(prefix_launchers(prefix));
      changes.variables.push_back({"COMPILER_PATH", Mode::append, launchers, launchers});
      for (const Exposure& exposure : exposures_of_prefix(prefix)) {
        expose(exposure, layer);
      }
    }
    if (layer.effects.overlays_usr) {
      changes.overlay = Store(environment).prefix_of_project(project_root);
    }
    for (const Exposure& exposure : layer.effects.exposures) {
      expose(exposure, layer);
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
        environment.remove_path(variable, value);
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
  if (!changes.overlay.empty() && can_enter_overlay(changes.overlay)) {
    environment.show_at_usr(changes.overlay);
  }
  return environment;
}

}  // namespace underpin
