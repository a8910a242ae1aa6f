#include "repair/built_files.h"

#include <set>

#include "repair/activation.h"
#include "repair/store.h"
#include "supply/fitness.h"

namespace underpin {
namespace {

constexpr std::size_t most_entries_scanned = 2'000'000;

bool may_be_linked(const fs::path& file) {
  const std::string name = file.filename();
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

std::vector<BuiltFile> files_loading_from_cache(const fs::path& folder,
                                                const Environment& environment) {
  const fs::path cache = environment.cache_folder();
  Paths searched = environment.path_list("LD_LIBRARY_PATH");
  std::erase_if(searched, [&](const fs::path& entry) { return !is_within(entry, cache); });
  const fs::path real_cache = real_path(cache);
  const auto enter = [&](const fs::path& below) {
    return below != real_cache && below.filename() != ".git" && below.parent_path() != "/";
  };
  Loader loader(environment);
  std::vector<BuiltFile> files;
  walk_files(folder, most_entries_scanned, enter, [&](const fs::path& path) {
    if (!may_be_linked(path) || !leads_to_cache(ElfFile(path), cache, searched)) {
      return;
    }
    BuiltFile file{path};
    for (const Process process = load_importer(loader, path, "").value_or(Process());
         const Object& object : process.objects) {
      if (is_within(object.path, cache)) {
        file.libraries.push_back(fs::path(object.path).lexically_normal());
      }
    }
    if (!file.libraries.empty()) {
      files.push_back(std::move(file));
    }
  });
  return files;
}

Paths files_loading_from(const Layers& leaving, const Layers& layers, const fs::path& project_root,
                         const Environment& environment) {
  const Store store(environment);
  Layers staying = layers;
  std::erase_if(staying, [&](const Layer& layer) {
    return std::ranges::count(leaving, layer.id, &Layer::id) > 0;
  });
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
  Paths paths;
  for (const BuiltFile& file :
       files_loading_from_cache(project_root, with_layers(environment, layers, project_root))) {
    if (std::ranges::any_of(file.libraries, is_leaving)) {
      paths.push_back(file.path);
    }
  }
  return paths;
}

}  // namespace underpin
