#include "keep/kept_state.h"

#include "repair/build_tree.h"
#include "repair/planner.h"
#include "repair/store.h"
#include "system/relay.h"

namespace underpin {
namespace {

Paths library_folders_in(const Changes& changes) {
  Paths folders;
  for (const VariableChange& change : changes.variables) {
    if (change.variable == "LD_LIBRARY_PATH") {
      folders.push_back(change.path);
    }
  }
  return folders;
}

}  // namespace

KeptState::KeptState(Project project, Environment environment, Stream output, Progress progress)
    : project_(std::move(project)),
      environment_(std::move(environment)),
      output_(output),
      progress_(std::move(progress)),
      folder_(kept_folder_of(project_.root(), environment_)),
      scripts_(project_, environment_),
      lock_(folder_.native() + ".lock",
            [&] { progress_("waiting for another underpin in this project"); }),
      record_(KeepRecord::load(project_, environment_)) {}

void KeptState::install(const Install& install) {
  save(/*is_unfinished=*/true);
  save_files(install.replaced_files, backup_of(record_.ways_back.size()));
  record_.ways_back.push_back(install.way_back);
  save(/*is_unfinished=*/true);
  if (install.conda_tool.empty()) {
    run(install.command);
    return;
  }
  const PackageRecords before = conda_records_in(install.prefix);
  const auto note_way_back = [&] {
    record_.ways_back.back() = conda_way_back(install, before);
    save(/*is_unfinished=*/true);
  };
  try {
    run(install.command);
  } catch (...) {
    note_way_back();
    throw;
  }
  note_way_back();
}

Changes KeptState::arrange(const KeepRecord& wanted, const Layers& layers) {
  for (const Hook& hook : record_.hooks) {
    if (!contains(wanted.hooks, hook)) {
      scripts_.detach(hook);
    }
  }
  record_.hooks = wanted.hooks;
  save(/*is_unfinished=*/true);
  const Layers kept = wanted.kept_of(layers);
  fill_store(kept);
  Changes changes = changes_of(kept, project_.root(), environment_, StoredIn::kept_folder);
  for (const Layer& layer : kept) {
    link_views(*std::ranges::find(layers, layer.id, &Layer::id), layer);
  }
  scripts_.write(changes);
  for (const Hook& hook : wanted.hooks) {
    scripts_.attach(hook);
  }
  record_.layers = wanted.layers;
  save(/*is_unfinished=*/true);
  return changes;
}

void KeptState::finish() { save(/*is_unfinished=*/false); }

void KeptState::return_to(const KeepRecord& earlier, const Layers& layers) {
  while (record_.ways_back.size() > earlier.ways_back.size()) {
    save(/*is_unfinished=*/true);
    for (Strings& commands = record_.ways_back.back(); !commands.empty();) {
      run(commands.front());
      commands.erase(commands.begin());
      save(/*is_unfinished=*/true);
    }
    restore_files(backup_of(record_.ways_back.size() - 1));
    record_.ways_back.pop_back();
    save(/*is_unfinished=*/true);
    remove_tree(backup_of(record_.ways_back.size()));
  }
  forget_paths({folder_}, project_, environment_);
  if (!earlier.is_empty()) {
    arrange(earlier, layers);
    save(earlier.is_unfinished);
    return;
  }
  for (const Hook& hook : record_.hooks) {
    scripts_.detach(hook);
  }
  record_ = {};
  remove_tree(folder_);
  remove_tree(lock_.path());
}

void KeptState::save(bool is_unfinished) {
  record_.is_unfinished = is_unfinished;
  record_.save(project_, environment_);
}

void KeptState::run(const std::string& command) const {
  progress_(command);
  // Python would import from the current folder what is named like a module. uv has settings there.
  const fs::path folder =
      command.starts_with("uv ") && is_folder(project_.root()) ? project_.root() : "/";
  const Ending ending = relay({{"/bin/sh", "-c", command}, environment_, folder}, {output_},
                              [](Stream /*stream*/, std::string_view /*text*/) {})
                            .ending;
  throw_if_interrupted();
  if (ending.status() != 0) {
    throw Error(format("`{}` exits with status {}", command, ending.status()));
  }
}

fs::path KeptState::backup_of(std::size_t install) const {
  return folder_ / "replaced" / std::to_string(install);
}

void KeptState::fill_store(const Layers& kept) const {
  const Environment storing = with_kept_store(environment_, project_.root());
  const Store store(storing);
  PackageSources sources(environment_, progress_);
  Planner planner(storing, project_.root(), sources, progress_, /*may_build=*/true);
  for (const Layer& layer : kept) {
    store.copy_trees(layer.packages, Store(environment_));
    if (is_available(layer, storing)) {
      continue;
    }
    if (layer.packages.front().origin == Origin::pypi) {
      store.copy_entry(prefix_of(layer, project_.root(), environment_), Store(environment_));
    } else {
      planner.fetch_again(layer);
    }
  }
  if (packages_in_prefix(kept).empty()) {
    remove_tree(store.prefix_of_project(project_.root()));
  }
  store.lay_out(project_.root(), packages_in_prefix(kept));
}

/// A run path names a view by the name that it has in the cache.
void KeptState::link_views(const Layer& layer, const Layer& kept) const {
  if (!is_available(layer, environment_)) {
    return;
  }
  const Paths in_cache = library_folders_in(changes_of({layer}, project_.root(), environment_));
  const Paths lasting =
      library_folders_in(changes_of({kept}, project_.root(), environment_, StoredIn::kept_folder));
  for (std::size_t i = 0; in_cache.size() == lasting.size() && i < lasting.size(); ++i) {
    if (in_cache[i].parent_path() == Store(environment_).root() / "views") {
      const fs::path twin = kept_twin_of(in_cache[i], project_.root(), environment_);
      make_folders(twin.parent_path());
      make_symlink_unless_taken(twin, lasting[i]);
    }
  }
}

void refill_cache(const Layers& layers, const Project& project, const Environment& environment) {
  Store(environment)
      .copy_trees(packages_in_prefix(layers), Store(with_kept_store(environment, project.root())));
}

}  // namespace underpin
