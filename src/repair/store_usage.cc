#include "repair/store_usage.h"

#include "pins/pin_store.h"
#include "repair/activation.h"
#include "repair/project.h"
#include "repair/store.h"

namespace underpin {
namespace {

/// A file with several names counts in equal parts under each.
std::uint64_t size_of_tree(const fs::path& folder) {
  if (!fs::is_directory(fs::symlink_status(folder))) {
    return is_file(folder) ? fs::file_size(folder) : 0;
  }
  std::uint64_t bytes = 0;
  walk_files(
      folder, SIZE_MAX, [](const fs::path& /*folder*/) { return true; },
      [&](const fs::path& file) {
        bytes += !fs::is_symlink(file) && is_file(file)
                     ? fs::file_size(file) / fs::hard_link_count(file)
                     : 0;
      });
  return bytes;
}

/// With the copies that its views link to.
Paths paths_used_by(const Layer& layer, const Project& project, const Environment& environment) {
  Paths paths;
  if (!layer.packages.empty()) {
    paths.push_back(prefix_of(layer, project.root(), environment));
    if (fs::is_symlink(paths.back())) {
      paths.push_back(fs::read_symlink(paths.back()));
    }
  }
  for (const VariableChange& change : changes_of({layer}, project.root(), environment).variables) {
    paths.push_back(change.path);
    for (const std::string& name :
         change.path.parent_path().filename() == "views" ? list_folder(change.path) : Strings()) {
      paths.push_back(fs::read_symlink(change.path / name));
    }
  }
  return paths;
}

void note_user(std::vector<StoreEntry>& entries, const Layer& layer, const Project& project,
               const Environment& environment) {
  const Store store(environment);
  const Paths used = paths_used_by(layer, project, environment);
  for (StoreEntry& entry : entries) {
    if (std::ranges::any_of(used,
                            [&](const fs::path& path) { return is_within(path, entry.path); })) {
      append_once(entry.projects, project.root());
    }
  }
  for (const Package& package : layer.packages) {
    const auto entry =
        std::ranges::find(entries,
                          layer.effects.extends_prefix ? store.tree_of(package).folder
                                                       : store.prefix_of(layer.packages),
                          &StoreEntry::path);
    if (entry != entries.end()) {
      append_once(entry->projects, project.root());
      append_once(entry->packages, format("{} {}", package.name, package.version));
    }
  }
}

/// An archive is kept for as long as what was built from it, so that a rebuild needs no network.
void share_users_with_sources(std::vector<StoreEntry>& entries, const PinStore& pins) {
  for (const StoreEntry& built : entries) {
    for (const fs::path& archive : pins.sources_of(built.path)) {
      const auto source = std::ranges::find(entries, archive, &StoreEntry::path);
      for (const fs::path& user : source == entries.end() ? Paths() : built.projects) {
        append_once(source->projects, user);
      }
    }
  }
}

}  // namespace

std::vector<StoreEntry> list_store(const Environment& environment) {
  std::vector<StoreEntry> entries;
  for (const fs::path& path : Store(environment).entries()) {
    entries.push_back({path, size_of_tree(path)});
  }
  const PinStore pins(environment);
  std::map<fs::path, Paths> holders = pins.holders();
  for (const fs::path& path : pins.contents()) {
    entries.push_back({path, size_of_tree(path), holders[path]});
  }
  for (const Project& project : Project::all_known(environment)) {
    for (const Layer& layer : project.layers()) {
      if (!is_available(layer, environment) || !project.is_approved(layer, environment)) {
        continue;
      }
      note_user(entries, layer, project, environment);
    }
  }
  share_users_with_sources(entries, pins);
  return entries;
}

void remove_from_store(const std::vector<StoreEntry>& unused, const Environment& environment,
                       const Progress& progress) {
  const PinStore pins(environment);
  const Paths of_pins = pins.contents();
  Paths built;
  Paths others;
  for (const StoreEntry& entry : unused) {
    (contains(of_pins, entry.path) ? built : others).push_back(entry.path);
  }
  pins.require_idle();
  Store(environment).remove(others, progress);
  pins.remove(built);
}

}  // namespace underpin
