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
  record_.ways_back.push_back({install.prefix, install.way_back});
  WayBack& way = record_.ways_back.back();
  save(/*is_unfinished=*/true);
  const PackageRecords before = conda_records_in(install.prefix);
  const auto note_result = [&] {
    if (!install.conda_tool.empty()) {
      way.commands = conda_way_back(install, before);
    }
    save(/*is_unfinished=*/true);
  };
  try {
    run(install.command);
  } catch (...) {
    note_result();
    throw;
  }
  const Paths records = records_of_install(install.layer, install.prefix);
  way.records.assign(records.begin(), records.end());
  note_result();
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

Strings KeptState::return_to(const KeepRecord& earlier, const Layers& layers) {
  Strings notes;
  while (record_.ways_back.size() > earlier.ways_back.size()) {
    if (const std::optional<std::string> note = undo_last_install()) {
      notes.push_back(*note);
    }
  }
  if (!earlier.is_empty()) {
    const Changes changes = arrange(earlier, layers);
    forget_paths({folder_}, project_, with_changes(environment_, changes));
    save(earlier.is_unfinished);
    return notes;
  }
  return_to_cache(layers);
  for (const Hook& hook : record_.hooks) {
    scripts_.detach(hook);
  }
  if (scripts_.are_active_in(environment_)) {
    notes.emplace_back("this shell still has the kept variables; start a new one");
  }
  record_ = {};
  remove_tree(folder_);
  remove_tree(lock_.path());
  return notes;
}

std::optional<std::string> KeptState::undo_last_install() {
  WayBack& way = record_.ways_back.back();
  const fs::path backup = backup_of(record_.ways_back.size() - 1);
  std::optional<std::string> note;
  if (!is_folder(way.prefix)) {
    note = format("{} is gone, so no package was changed there", way.prefix);
  } else if (const auto changed = std::ranges::find_if_not(way.records, has_entry);
             changed != way.records.end()) {
    note = format("{} no longer has {}, which `keep` installed, so those packages stay as they are",
                  way.prefix, fs::path(*changed).stem());
  } else {
    way.records.clear();  // they go now, and a second try must not take that for the user's doing
    for (; !way.commands.empty(); way.commands.erase(way.commands.begin())) {
      save(/*is_unfinished=*/true);
      run(way.commands.front());
    }
    save(/*is_unfinished=*/true);
    restore_files(backup);
  }
  record_.ways_back.pop_back();
  save(/*is_unfinished=*/true);
  remove_tree(backup);
  return note;
}

/// Built files and build folders use the cache again once the copies are gone.
void KeptState::return_to_cache(const Layers& layers) const {
  refill_cache(layers, project_, environment_);
  Layers usable = layers;
  std::erase_if(usable, [&](const Layer& layer) { return !is_available(layer, environment_); });
  ready_prefix(usable, project_.root(), environment_);
  forget_paths({folder_}, project_, with_layers(environment_, usable, project_.root()));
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
