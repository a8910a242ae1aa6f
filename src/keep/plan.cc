#include "keep/plan.h"

#include "base/escape.h"
#include "keep/hooks.h"
#include "keep/needed_packages.h"
#include "python/choice.h"
#include "python/site.h"
#include "repair/store.h"
#include "supply/prefix.h"

namespace underpin {
namespace {

/// Every shell of the user may activate it, so it is changed only if it is named.
bool is_conda_base(const fs::path& prefix) {
  return is_folder(prefix / "condabin") || is_folder(prefix / "envs") || is_folder(prefix / "pkgs");
}

/// The environments that the repairs were made in, and then the one that is active now.
Paths environments_in_use(const KeepPlan& plan, const Proofs& proofs) {
  Paths prefixes;
  const auto add_active = [&](const Environment& environment) {
    for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
      prefixes.emplace_back(environment.get(variable).value_or(""));
    }
  };
  for (const Layer& layer : plan.layers) {
    prefixes.push_back(prefix_of_site(layer.effects.site));
  }
  for (const Proof& proof : proofs) {
    // A program such as .venv/bin/pip needs no activation.
    for (const std::string command = join(proof.command, " ");
         const fs::path word : words(command)) {
      if (word.parent_path().filename() == "bin") {
        prefixes.push_back(plain_folder(proof.folder / word.parent_path().parent_path()));
      }
    }
    add_active(proof.restore(plan.plain));
  }
  add_active(plan.plain);
  std::erase_if(prefixes,
                [](const fs::path& one) { return !one.is_absolute() || is_conda_base(one); });
  return prefixes;
}

/// Such a repair makes no sense as a part of that environment's activation.
bool takes_off_path(const Layers& layers, const fs::path& prefix) {
  return std::ranges::any_of(layers, [&](const Layer& layer) {
    return std::ranges::any_of(layer.effects.exposures, [&](const Exposure& one) {
      return one.variable == "PATH" && one.mode == Exposure::Mode::remove &&
             is_within(one.path, prefix);
    });
  });
}

std::optional<Hook> choose_environment(const KeepRequest& request, const KeepPlan& plan,
                                       const Proofs& proofs) {
  if (!request.environment.empty()) {
    std::optional<Hook> hook =
        hook_for_environment(plain_folder(fs::absolute(request.environment)));
    if (!hook) {
      throw Error(format("{} is not a virtual or conda environment that you can write to",
                         request.environment));
    }
    return hook;
  }
  for (const fs::path& prefix : environments_in_use(plan, proofs)) {
    if (auto hook = hook_for_environment(prefix); hook && !takes_off_path(plan.layers, prefix)) {
      return hook;
    }
  }
  return std::nullopt;
}

Hook choose_kernel(const std::string& name, const std::optional<Hook>& environment,
                   const KeepPlan& plan) {
  const std::optional<fs::path> python =
      environment ? environment->place / "bin/python" : choose_python({}, plan.plain);
  if (!python) {
    throw Error("there is no Python for the kernel; name its environment with --environment");
  }
  Hook hook = hook_for_kernel(name, *python, plan.plain);
  if (has_entry(hook.place) && !contains(plan.before.hooks, hook)) {
    throw Error(format("there is a kernel called {} already; choose another name", name));
  }
  return hook;
}

/// `old` is null unless the layer is kept.
void plan_layer(const Layer& layer, const KeptLayer* old, const fs::path& conda_environment,
                const Project& project, KeepPlan& plan) {
  KeptLayer kept = old == nullptr ? KeptLayer{layer.id} : *old;
  if (kept.installed_at.empty() && is_installed_on_machine(layer, plan.plain)) {
    kept.installed_at = "/";
  } else if (old == nullptr) {
    if (!is_available(layer, plan.plain)) {
      throw Error(
          format("the packages of repair {} are not in your cache; fetch them with `underpin fix "
                 "--replay`",
                 layer.id));
    }
    if (auto install = plan_install(layer, conda_environment, project.root(), plan.plain)) {
      kept.installed_at = install->prefix;
      plan.installs.push_back(std::move(*install));
    } else if (!layer.packages.empty()) {
      plan.copied.push_back(layer);
    }
  }
  plan.after.layers.push_back(std::move(kept));
}

Strings variables_changed_by(const Layers& layers, const Project& project,
                             const Environment& environment) {
  Strings names;
  if (!packages_in_prefix(layers).empty()) {
    for (const Exposure& exposure :
         exposures_of_prefix(Store(environment).prefix_of_project(project.root()))) {
      append_once(names, exposure.variable);
    }
    append_once(names, std::string("COMPILER_PATH"));
  }
  for (const Layer& layer : layers) {
    for (const Exposure& exposure : layer.effects.exposures) {
      append_once(names, exposure.variable);
    }
    if (!layer.effects.flags.empty()) {
      append_once(names, std::string("COMPILER_PATH"));
    }
    for (const Resource resource : layer.effects.raised_limits) {
      append_once(names, format("the limit on {}", resource_names.of(resource)));
    }
  }
  return names;
}

void add_hook(const Hook& hook, KeepPlan& plan) {
  if (!contains(plan.after.hooks, hook)) {
    plan.after.hooks.push_back(hook);
    plan.new_hooks.push_back(hook);
  }
}

/// An environment may have been deleted, or made again, since the last `keep`.
void check_hooks(const KeptScripts& scripts, KeepPlan& plan) {
  for (const Hook& hook : std::exchange(plan.after.hooks, {})) {
    if (scripts.is_attached(hook)) {
      plan.after.hooks.push_back(hook);
    } else if (hook_for_environment(hook.place)) {
      add_hook(hook, plan);
    }
  }
}

void plan_root_work(const Layers& kept, KeepPlan& plan) {
  plan.root_command = NeededPackages(kept).root_command(plan.plain);
  if (!packages_in_prefix(kept).empty() &&
      std::ranges::any_of(kept, [](const Layer& one) { return one.effects.overlays_usr; })) {
    plan.obstacle =
        "this project needs its packages under /usr, and only root can install them there";
  }
}

}  // namespace

KeepPlan plan_keeping(const KeepRequest& request, const Layers& layers, const Project& project,
                      const Environment& environment) {
  const KeepRecord before = KeepRecord::load(project, environment);
  if (const fs::path folder = kept_folder_of(project.root(), environment);
      printable(folder.native()) != folder.native() ||
      folder.native().find_first_of(":;$") != std::string::npos) {
    throw Error(
        format("{} cannot be put on a search path; set XDG_DATA_HOME to a plain path", folder));
  }
  KeepRecord still_kept = before;
  still_kept.drop_lost_installs(layers);
  Layers usable = still_kept.apply_to(layers);
  std::erase_if(usable, [&](const Layer& layer) { return !is_available(layer, environment); });
  ready_prefix(usable, project.root(), environment);
  const Changes in_cache = changes_of(usable, project.root(), environment);
  const auto plain = [&](const Environment& user) {
    return without_stored_paths(without_changes(user, in_cache), project.root());
  };
  KeepPlan plan{layers, plain(environment), usable, before, before};
  plan.after.layers.clear();
  plan.after.is_unfinished = false;
  check_hooks(KeptScripts(project, environment), plan);

  Proofs proofs = proofs_of(layers, project, environment);
  for (Proof& proof : proofs) {
    proof.variables["PATH"] = plain(proof.restore(environment)).get("PATH").value_or("");
  }
  const std::optional<Hook> chosen = choose_environment(request, plan, proofs);
  for (const Layer& layer : layers) {
    plan_layer(layer, still_kept.find(layer.id),
               chosen && chosen->kind == Hook::Kind::conda ? chosen->place : "", project, plan);
  }
  const Layers kept = plan.after.kept_of(layers);
  plan_root_work(kept, plan);
  plan.variables = variables_changed_by(kept, project, environment);
  plan.built_files = files_depending_on(in_cache, project, plan.plain);
  if (!request.kernel.empty()) {
    add_hook(choose_kernel(request.kernel, chosen, plan), plan);
  } else if (chosen && !plan.variables.empty()) {
    add_hook(*chosen, plan);
  }

  if (!request.command.empty()) {
    proofs = {Proof::here(request.command, plan.plain)};
  }
  for (const Proof& proof : request.reruns ? proofs : Proofs()) {
    if (is_folder(proof.folder) && std::ranges::none_of(plan.proofs, [&](const Proof& old) {
          return old.command == proof.command && old.folder == proof.folder;
        })) {
      plan.proofs.push_back(proof);
    }
  }
  return plan;
}

}  // namespace underpin
