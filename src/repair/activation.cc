#include "repair/activation.h"

#include "repair/store.h"
#include "supply/prefix.h"
#include "system/hash.h"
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

/// Whether a link may take a library because of them.
bool serves_links(const std::vector<Exposure>& exposures) {
  static const Strings for_running = {"LD_LIBRARY_PATH", "LD_PRELOAD", "PATH", "PYTHONPATH"};
  return std::ranges::any_of(
      exposures, [](const Exposure& one) { return !contains(for_running, one.variable); });
}

class ChangeCollector {
 public:
  ChangeCollector(const fs::path& project_root, const Environment& environment, StoredIn stored_in)
      : project_root_(project_root),
        environment_(environment),
        storing_(stored_in == StoredIn::cache ? environment
                                              : with_kept_store(environment, project_root)) {}

  void add(const Layer& layer) {
    const Effects& effects = layer.effects;
    if (effects.extends_prefix && !std::exchange(has_prefix_, true)) {
      const fs::path prefix = prefix_of(layer, project_root_, storing_);
      const fs::path launchers = Store(storing_).folder_of(prefix_launchers(prefix));
      changes.variables.push_back({"COMPILER_PATH", Mode::append, launchers, launchers});
      expose(exposures_of_prefix(prefix), layer);
      add_run_path();
    }
    if (effects.overlays_usr) {
      changes.overlay = Store(storing_).prefix_of_project(project_root_);
    }
    expose(effects.exposures, layer);
    add_launchers(effects, storing_, changes.variables);
    add_run_path();
    for (const Resource resource : effects.raised_limits) {
      append_once(changes.raised_limits, resource);
    }
  }

  Changes changes;

 private:
  void expose(const std::vector<Exposure>& exposures, const Layer& layer) {
    for (const Exposure& exposure : exposures) {
      const fs::path path = locate(exposure, layer, project_root_, storing_);
      changes.variables.push_back(
          {exposure.variable, exposure.mode, exposure.text + path.native(), path});
      if (exposure.variable == "LD_LIBRARY_PATH" && exposure.mode != Mode::remove &&
          !path.empty() && serves_links(exposures)) {
        run_folders_.push_back(run_folder(path));
      }
    }
  }

  void add_run_path() {
    if (run_folders_.empty()) {
      return;
    }
    const fs::path folder =
        Store(storing_).folder_of(run_path_launchers(std::exchange(run_folders_, {})));
    changes.variables.push_back({"COMPILER_PATH", Mode::prepend, folder, folder});
    changes.variables.push_back(
        {"COMPILER_PATH", Mode::prepend, folder / clang_launcher_prefix, folder});
  }

  /// What is linked goes on working if the repair is kept later, and if that is undone again.
  RunFolder run_folder(const fs::path& path) const {
    const fs::path store = Store(storing_).root();
    if (!is_within(path, store)) {
      return {path};
    }
    const fs::path in_cache = Store(environment_).root() / path.lexically_relative(store);
    return {in_cache, kept_twin_of(in_cache, project_root_, environment_)};
  }

  const fs::path& project_root_;
  const Environment& environment_;
  Environment storing_;
  bool has_prefix_ = false;
  std::vector<RunFolder> run_folders_;
};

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

fs::path kept_folder_of(const fs::path& project_root, const Environment& environment) {
  return environment.data_folder() / "kept/v1" / short_hash(project_root.native());
}

Environment with_kept_store(Environment environment, const fs::path& project_root) {
  environment.set("XDG_CACHE_HOME", kept_folder_of(project_root, environment));
  return environment;
}

fs::path kept_twin_of(const fs::path& path, const fs::path& project_root,
                      const Environment& environment) {
  return Store(with_kept_store(environment, project_root)).root() /
         path.lexically_relative(Store(environment).root());
}

Changes changes_of(const Layers& layers, const fs::path& project_root,
                   const Environment& environment, StoredIn stored_in) {
  ChangeCollector collector(project_root, environment, stored_in);
  for (const Layer& layer : layers) {
    collector.add(layer);
  }
  return std::move(collector.changes);
}

Environment without_changes(Environment environment, const Changes& changes) {
  for (const auto& [variable, mode, value, path] : changes.variables) {
    if (path.empty()) {
      continue;
    }
    if (mode == Mode::append || mode == Mode::prepend) {
      environment.remove_path(variable, value);
    } else if (mode == Mode::set && environment.get(variable) == value) {
      environment.unset(variable);
    }
  }
  return environment;
}

Environment without_stored_paths(Environment environment, const fs::path& project_root) {
  const Paths stores = {Store(environment).root(), kept_folder_of(project_root, environment)};
  for (const auto& [name, value] : Environment::Variables(environment.variables())) {
    for (const fs::path& entry : environment.path_list(name)) {
      if (is_within(entry, stores[0]) || is_within(entry, stores[1])) {
        environment.remove_path(name, entry);
      }
    }
  }
  return environment;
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
