#include "repair/store_usage.h"

#include <set>

#include "pins/pin_store.h"
#include "repair/built_files.h"
#include "repair/install_places.h"
#include "repair/store.h"
#include "repair/used_entries.h"

namespace underpin {
namespace {

/// A file with several names counts in equal parts under each.
std::uint64_t share_of_file(const fs::path& file) {
  std::error_code is_gone;
  if (!fs::is_regular_file(fs::symlink_status(file, is_gone))) {
    return 0;
  }
  const std::uintmax_t names = std::max<std::uintmax_t>(fs::hard_link_count(file, is_gone), 1);
  const std::uintmax_t bytes = fs::file_size(file, is_gone);
  return is_gone ? 0 : bytes / names;
}

std::uint64_t size_of_tree(const fs::path& top) {
  std::uint64_t bytes = share_of_file(top);
  if (std::error_code is_gone; !fs::is_symlink(top, is_gone)) {
    walk_files(
        top, SIZE_MAX, [](const fs::path& /*folder*/) { return true; },
        [&](const fs::path& file) { bytes += share_of_file(file); });
  }
  return bytes;
}

/// Goes from each project that a store knows to the entries that it uses.
class UsageSurvey {
 public:
  UsageSurvey(const Environment& environment, MissingProjects missing)
      : environment_(environment),
        missing_(missing),
        store_(environment),
        pins_(environment),
        search_(environment) {
    environment_.unset("LD_LIBRARY_PATH");  // what this shell happens to have keeps nothing
    environment_.unset("LD_PRELOAD");
    for (const Paths& paths : {store_.entries(), pins_.contents()}) {
      for (const fs::path& path : paths) {
        index_[path] = listing.entries.size();
        listing.entries.push_back({path, size_of_tree(path)});
      }
    }
    for (const Holder& holder : pins_.holders().all()) {
      add_pins_of(holder);
    }
    for (const Holder& holder : repaired_projects()) {
      add_repairs_of(holder);
    }
    std::ranges::copy(all_install_places(environment_), std::inserter(folders_, folders_.end()));
    for (const fs::path& folder : listing.entries.empty() ? std::set<fs::path>() : folders_) {
      add_built_files_in(folder);
    }
  }

  /// Spares the next survey the search for the projects that are gone.
  void forget_gone() const {
    for (const auto& [holders, holder] : gone_) {
      holders.forget(holder);
    }
  }

  StoreListing listing;

 private:
  /// Release 0.1.0 noted a project only with its approvals.
  std::vector<Holder> repaired_projects() const {
    std::vector<Holder> holders = store_.holders().all();
    for (const Project& project : Project::all_known(environment_)) {
      if (std::ranges::count(holders, project.root(), &Holder::folder) == 0) {
        holders.push_back(store_.holders().of(project.repairs_file()));
      }
    }
    return holders;
  }

  /// The folders in which the project is, or may still be.
  Whereabouts follow(const Holder& holder, const Holders& holders) {
    Whereabouts found = holders.locate(holder, search_);
    if (!found.is_sure && missing_ == MissingProjects::keep) {
      append_once(listing.notes,
                  format("{} cannot be found, so its entries are kept; if it is deleted, run "
                         "`underpin store --clean --forget-missing`",
                         holder.folder));
      return {{holder.folder}, false};
    }
    if (found.folders.empty()) {
      gone_.emplace_back(holders, holder);
    }
    folders_.insert(found.folders.begin(), found.folders.end());
    return {found.folders};
  }

  /// A project that has moved and has been used there has a newer record.
  static bool still_holds(const Holder& holder, const fs::path& folder, const Holders& holders) {
    const fs::path file = holder.file_in(folder);
    return is_file(file) && (file == holder.file || !holders.has_record(file));
  }

  void add_pins_of(const Holder& holder) {
    const Whereabouts found = follow(holder, pins_.holders());
    for (const fs::path& folder : found.folders) {
      if (!found.is_sure || still_holds(holder, folder, pins_.holders())) {
        for (const std::string& entry : holder.entries) {
          add_user(pins_.prefix(entry), holder.file_in(folder));
        }
      }
    }
  }

  void add_repairs_of(const Holder& holder) {
    const Whereabouts found = follow(holder, store_.holders());
    for (const fs::path& folder : found.folders) {
      if (!found.is_sure || still_holds(holder, folder, store_.holders())) {
        for (const std::string& entry : holder.entries) {
          add_user(store_.root() / entry, folder);
        }
        add_layers_of(Project(folder), /*is_recorded=*/!holder.folder_identity.empty());
      }
    }
  }

  void add_layers_of(const Project& project, bool is_recorded) {
    try {
      const Layers layers = project.layers();
      for (const fs::path& path : store_paths_of(layers, project, environment_)) {
        add_user(path, project.root());
      }
      std::ranges::for_each(layers, [&](const Layer& layer) { name_packages_of(layer); });
    } catch (const std::runtime_error& damage) {
      append_once(
          listing.notes,
          format("the repairs of {} cannot be read, so {} kept: {}", project.root(),
                 is_recorded ? "the entries that they used last are" : "all that they may use is",
                 damage.what()));
      for (const fs::path& entry : is_recorded ? Paths() : store_.entries()) {
        add_user(entry, project.root());
      }
    }
  }

  void name_packages_of(const Layer& layer) {
    for (const Package& package : layer.packages) {
      if (StoreEntry* entry =
              entry_with(layer.effects.extends_prefix
                             ? store_.tree_of(package).folder
                             : store_.prefix_of(layer.packages, layer.effects.site))) {
        append_once(entry->packages, format("{} {}", package.name, package.version));
      }
    }
  }

  void add_built_files_in(const fs::path& folder) {
    const BuiltFiles built = files_loading_from_cache(folder, environment_);
    if (!built.is_complete) {
      append_once(listing.notes, format("a part of {} was not searched for built files that need "
                                        "the store, because it has too many files or folders",
                                        folder));
    }
    for (const BuiltFile& file : built.files) {
      for (const fs::path& library : file.libraries) {
        if (StoreEntry* entry = entry_with(library)) {
          append_once(entry->built_files, file.path);
          if (entry->projects.empty()) {
            add_user(library, folder);
          }
        }
      }
    }
  }

  /// Also to what the entry needs, such as the archive from which it can be built again.
  void add_user(const fs::path& path, const fs::path& user) {
    StoreEntry* entry = entry_with(path);
    if (entry == nullptr || contains(entry->projects, user)) {
      return;
    }
    entry->projects.push_back(user);
    for (const fs::path& needed : is_within(entry->path, store_.root())
                                      ? store_.needed_by(entry->path)
                                      : pins_.needed_by(entry->path)) {
      add_user(needed, user);
    }
  }

  StoreEntry* entry_with(fs::path path) {
    for (; path.has_relative_path(); path = path.parent_path()) {
      if (const auto found = index_.find(path); found != index_.end()) {
        return &listing.entries[found->second];
      }
    }
    return nullptr;
  }

  Environment environment_;
  MissingProjects missing_;
  Store store_;
  PinStore pins_;
  MovedFolderSearch search_;
  std::map<fs::path, std::size_t> index_;  ///< into the listing's entries
  std::set<fs::path> folders_;             ///< in which built files may be
  std::vector<std::pair<Holders, Holder>> gone_;
};

}  // namespace

StoreListing list_store(const Environment& environment) {
  return UsageSurvey(environment, MissingProjects::keep).listing;
}

StoreListing clean_store(MissingProjects missing, const Environment& environment,
                         const Progress& progress) {
  const PinStore pins(environment);
  const Store store(environment);
  // From before the survey, or a sync that ends during it would lose what it has built.
  const FileLock no_syncs = pins.exclude_syncs();
  const FileLock no_fixes = store.exclude_fixes();
  const UsageSurvey survey(environment, missing);
  StoreListing result{.notes = survey.listing.notes};
  Paths of_repairs;
  Paths of_pins;
  for (const StoreEntry& entry : survey.listing.entries) {
    (entry.projects.empty() ? result.removed : result.entries).push_back(entry);
    if (entry.projects.empty()) {
      (is_within(entry.path, store.root()) ? of_repairs : of_pins).push_back(entry.path);
    }
  }
  store.remove(of_repairs, progress);
  pins.remove(of_pins);
  pins.remove_old_secrets();
  survey.forget_gone();
  return result;
}

}  // namespace underpin
