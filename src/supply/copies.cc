#include "supply/copies.h"

#include <span>

#include "machine/library_identity.h"
#include "python/site.h"
#include "system/distinct_folders.h"

namespace underpin {
namespace {

/// What lies around a program may be all of /usr, or a home folder.
constexpr SearchLimit limit_nearby{.folders = 20'000, .entries = 500'000};

std::ptrdiff_t shared_depth(const fs::path& one, const fs::path& other) {
  return std::distance(one.begin(), std::ranges::mismatch(one, other).in1);
}

/// The file that Python would import, of a package, a source file or an extension.
std::optional<std::string> module_file(const fs::path& folder, const std::string& name) {
  for (const char* ending : {"/__init__.py", ".py", ".so", ".abi3*.so", ".cpython-*.so"}) {
    if (const Paths files = glob_under(folder, name + ending); !files.empty()) {
      return files.front().lexically_relative(folder);
    }
  }
  return std::nullopt;
}

}  // namespace

Copies find_copies(const Need& need, const Paths& folders) {
  Copies copies;
  for (const fs::path& folder : folders) {
    for (const std::string& name : need.file_names()) {
      if (need.kind == Need::Kind::python_module) {
        if (const auto file = module_file(folder, name)) {
          copies.push_back({folder, *file});
        }
      } else if (need.kind == Need::Kind::program ? is_program(folder / name)
                                                  : is_file(folder / name)) {
        copies.push_back({folder, name});
        break;
      }
    }
  }
  return copies;
}

const Places& CopySearch::places() { return places_ ? *places_ : places_.emplace(environment_); }

Copies CopySearch::find(const Need& need, const Paths& first) {
  if (need.kind != Need::Kind::library) {
    Paths folders = first;
    std::ranges::remove_copy_if(places().folders_for(need.kind), std::back_inserter(folders),
                                is_in_store);
    return find_copies(need, distinct_folders(folders));
  }
  look_around(need);
  Paths files;
  for (const fs::path& folder : first) {
    files.push_back(root_.tidy(root_.absolute(folder)) / need.name);
  }
  std::ranges::copy(libraries_[need.name], std::back_inserter(files));
  return nearest_first(std::move(files), need, first.size());
}

Copies CopySearch::other_versions(const Need& need) {
  look_around(need);
  const std::string stem = library_stem(need.name);
  Paths files;
  // Sorted, so libx.so.1 comes before the libx.so.1.2 that it links to.
  for (auto entry = libraries_.lower_bound(stem + '.');
       !stem.empty() && entry != libraries_.end() && entry->first.starts_with(stem + '.');
       ++entry) {
    if (entry->first != need.name) {
      files.insert(files.end(), entry->second.begin(), entry->second.end());
    }
  }
  return nearest_first(std::move(files), need, 0);
}

Paths CopySearch::trees_cut_short(Need::Kind kind) {
  Paths trees = kind == Need::Kind::library ? trees_cut_short_ : Paths();
  if (root_.is_this_machine() && is_sought_in_project(kind)) {
    // The project has a search of its own, and so have the usual places under /usr.
    const fs::path project = real_path(".");
    std::erase_if(trees, [&](const fs::path& tree) {
      return (project != "/" && is_within(tree, project)) || tree == "/usr" || tree == "/usr/local";
    });
    if (!places().has_whole_project()) {
      trees.insert(trees.begin(), project);
    }
  }
  return trees;
}

void CopySearch::look_around(const Need& need) {
  const fs::path user = need.importers.empty() ? "" : need.importers.front();
  const fs::path folder = user.empty() ? user : root_.real_path(user).parent_path();
  if (const std::optional<fs::path> site = site_folder_above(folder)) {
    add_tree(*site);
  } else if (!user.empty()) {
    // Above bin/ or lib/ is the prefix of an installation. Above anything else may be anything.
    const std::string name = folder.filename();
    add_tree(name == "bin" || name.starts_with("lib") ? folder.parent_path() : folder,
             limit_nearby);
  }
  for (const fs::path& site : site_folders_) {
    add_tree(root_.real_path(site));
  }
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
    add_folder(above / "lib");
    add_folder(above / "lib64");
  }
  if (std::exchange(has_usual_places_, true)) {
    return;
  }
  if (!root_.is_this_machine()) {
    for (const char* top : {"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local", "/opt"}) {
      add_tree(root_.real_path(top));
    }
    return;
  }
  for (const fs::path& place : places().folders_for(Need::Kind::library)) {
    add_folder(place);
  }
}

void CopySearch::add_folder(const fs::path& folder) {
  if (folders_.insert(folder).second) {
    for (const std::string& name : root_.list_folder(folder)) {
      add_file(folder / name);
    }
  }
}

void CopySearch::add_tree(const fs::path& top, SearchLimit limit) {
  if (top == "/" || !trees_.insert(top).second) {
    return;
  }
  const auto may_hold_libraries = [](const fs::path& folder) {
    return !contains(Strings{"__pycache__", "include", "share", ".git", ".cache"},
                     folder.filename());
  };
  const auto is_shared_object = [](const fs::path&, std::string_view name) {
    return contains_text(name, ".so");
  };
  const TreeContents tree = search_tree(top, {may_hold_libraries, is_shared_object, limit}, root_);
  for (const fs::path& file : tree.files) {
    add_file(file);
  }
  if (!tree.is_complete) {
    trees_cut_short_.push_back(top);
  }
}

void CopySearch::add_file(const fs::path& file) {
  if (contains_text(file.filename().native(), ".so") && !is_in_store(file)) {
    append_once(libraries_[file.filename()], file);
  }
}

/// The first `fixed` files keep their places.
Copies CopySearch::nearest_first(Paths files, const Need& need, std::size_t fixed) const {
  if (!need.importers.empty()) {
    const fs::path user = root_.real_path(need.importers.front());
    std::ranges::stable_sort(std::span(files).subspan(fixed), std::greater(),
                             [&](const fs::path& file) { return shared_depth(file, user); });
  }
  Copies copies;
  std::set<fs::path> seen;
  for (const fs::path& file : files) {
    if (root_.is_file(file) && seen.insert(root_.real_path(file)).second) {
      copies.push_back({file.parent_path(), file.filename()});
    }
  }
  return copies;
}

bool is_in_store(const fs::path& path) { return contains_text(path.native(), "/underpin/store/"); }

}  // namespace underpin
