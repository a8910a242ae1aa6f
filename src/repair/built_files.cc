#include "repair/built_files.h"

#include <set>

#include "repair/install_places.h"
#include "repair/store.h"
#include "supply/fitness.h"
#include "system/tree_search.h"

namespace underpin {
namespace {

constexpr SearchLimit limit_for_built_files{.folders = 500'000};

bool may_be_linked(const fs::path& folder, std::string_view name) {
  const fs::path file = folder / name;
  std::error_code ignored;
  return (contains_text(name, ".so") || is_program(file)) && !fs::is_symlink(file, ignored);
}

/// A quick test, which spares most files the model of the loader.
bool leads_to_cache(const ElfFile& file, const fs::path& cache, const Paths& searched_in_cache) {
  const auto names_cache = [&](std::string_view text) {
    return contains_text(text, cache.native());
  };
  const auto is_in_cache = [&](const std::string& name) {
    return names_cache(name) || std::ranges::any_of(searched_in_cache, [&](const fs::path& folder) {
             return is_file(folder / name);
           });
  };
  return names_cache(file.runpath().value_or("")) || names_cache(file.rpath().value_or("")) ||
         std::ranges::any_of(file.needed(), is_in_cache);
}

TreeContents linked_files_in(const fs::path& folder, const fs::path& cache) {
  const fs::path real_cache = real_path(cache);
  const auto enter = [&](const fs::path& below) {
    return below != real_cache && below.filename() != ".git" && below.filename() != "CMakeFiles" &&
           below.parent_path() != "/" && !below.native().ends_with("/underpin/kept");
  };
  return search_tree(folder, {enter, may_be_linked, limit_for_built_files});
}

/// The names of the files that the project's prefix loses.
std::set<fs::path> names_leaving_prefix(const Layers& layers, const Layers& staying,
                                        const Store& store) {
  const Strings kept = hashes_of(packages_in_prefix(staying));
  std::set<fs::path> names;
  for (const Package& package : packages_in_prefix(layers)) {
    if (!contains(kept, package.sha256)) {
      walk_files(
          store.tree_of(package).folder, SIZE_MAX, [](const fs::path&) { return true; },
          [&](const fs::path& file) { names.insert(file.filename()); });
    }
  }
  return names;
}

/// The folders in the cache that layers with no part in the project's prefix load from.
Paths separate_folders(const Layers& layers, const fs::path& project_root,
                       const Environment& environment) {
  Paths folders;
  for (const Layer& layer : layers) {
    if (layer.effects.extends_prefix) {
      continue;
    }
    if (!layer.packages.empty()) {
      folders.push_back(prefix_of(layer, project_root, environment));
    }
    for (const VariableChange& change : changes_of({layer}, project_root, environment).variables) {
      if (is_within(change.path, environment.cache_folder())) {
        folders.push_back(change.path);
      }
    }
  }
  return folders;
}

}  // namespace

BuiltFiles files_loading_from_cache(const fs::path& folder, const Environment& environment) {
  const fs::path cache = environment.cache_folder();
  Paths searched = environment.path_list("LD_LIBRARY_PATH");
  std::erase_if(searched, [&](const fs::path& entry) { return !is_within(entry, cache); });
  Loader loader(environment);
  const TreeContents linked = linked_files_in(folder, cache);
  BuiltFiles built{.is_complete = linked.is_complete};
  for (const fs::path& path : linked.files) {
    if (!leads_to_cache(ElfFile(path), cache, searched)) {
      continue;
    }
    BuiltFile file{path};
    for (const Process process = load_importer(loader, path, "").value_or(Process());
         const Object& object : process.objects) {
      if (is_within(object.path, cache)) {
        file.libraries.push_back(fs::path(object.path).lexically_normal());
      }
    }
    if (!file.libraries.empty()) {
      built.files.push_back(std::move(file));
    }
  }
  return built;
}

Paths files_loading_from(const Layers& leaving, const Layers& layers, const Project& project,
                         const Environment& environment) {
  const fs::path& project_root = project.root();
  const Store store(environment);
  Layers staying = layers;
  std::erase_if(staying, [&](const Layer& layer) { return has_layer(leaving, layer.id); });
  const std::set<fs::path> names = names_leaving_prefix(layers, staying, store);
  Paths folders = separate_folders(layers, project_root, environment);
  for (const fs::path& kept : separate_folders(staying, project_root, environment)) {
    std::erase(folders, kept);
  }
  if (names.empty() && folders.empty()) {
    return {};
  }
  const auto is_leaving = [&](const fs::path& library) {
    const auto has_it = [&](const fs::path& folder) { return is_within(library, folder); };
    return has_it(store.prefix_of_project(project_root).parent_path())
               ? names.contains(library.filename())
               : std::ranges::any_of(folders, has_it);
  };
  const Environment repaired = with_layers(environment, layers, project_root);
  Paths paths;
  for (const fs::path& place : places_of_built_files(project, environment)) {
    for (const BuiltFile& file : files_loading_from_cache(place, repaired).files) {
      if (std::ranges::any_of(file.libraries, is_leaving)) {
        append_once(paths, file.path);
      }
    }
  }
  return paths;
}

Strings libraries_lacked_by(const fs::path& file, Loader& loader) {
  return lacking_sonames(load_importer(loader, file, "").value_or(Process()));
}

DependentFiles files_depending_on(const Changes& changes, const Project& project,
                                  const Environment& environment) {
  Paths folders;
  for (const VariableChange& change : changes.variables) {
    if (change.variable == "LD_LIBRARY_PATH" && change.mode != Exposure::Mode::remove) {
      folders.push_back(change.path);
    }
  }
  if (folders.empty()) {
    return {};
  }
  const auto is_supplied = [&](const std::string& name) {
    return std::ranges::any_of(folders, [&](const fs::path& one) { return is_file(one / name); });
  };
  Loader repaired(with_changes(environment, changes));
  Loader plain(without_changes(environment, changes));
  DependentFiles files;
  const auto judge = [&](const fs::path& path) {
    const ElfFile elf(path);
    if (is_supplied(path.filename()) || std::ranges::none_of(elf.needed(), is_supplied) ||
        std::ranges::count(files, path, &DependentFile::path) > 0) {
      return;
    }
    DependentFile file{path, libraries_lacked_by(path, plain)};
    for (const std::string& lacked_anyway : libraries_lacked_by(path, repaired)) {
      std::erase(file.lacking, lacked_anyway);
    }
    if (!file.runs_alone() || is_in_store(elf.runpath().value_or(elf.rpath().value_or("")))) {
      files.push_back(std::move(file));
    }
  };
  for (const fs::path& place : places_of_built_files(project, environment)) {
    std::ranges::for_each(linked_files_in(place, environment.cache_folder()).files, judge);
  }
  return files;
}

}  // namespace underpin
