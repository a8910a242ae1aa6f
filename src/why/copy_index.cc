#include "why/copy_index.h"

#include <utility>

#include "machine/copies.h"
#include "python/site.h"

namespace underpin {
namespace {

constexpr std::size_t most_entries_nearby = 20'000;
constexpr std::size_t most_entries_in_installation = 200'000;

std::ptrdiff_t shared_depth(const fs::path& one, const fs::path& other) {
  return std::distance(one.begin(), std::ranges::mismatch(one, other).in1);
}

}  // namespace

Paths CopyIndex::copies(const std::string& name, const fs::path& user) {
  look_around(user);
  return nearest_first(by_name_[name], user);
}

Paths CopyIndex::other_versions(const std::string& name, const fs::path& user) {
  look_around(user);
  const std::string stem = library_stem(name);
  Paths files;
  for (auto entry = by_name_.lower_bound(stem + '.');
       !stem.empty() && entry != by_name_.end() && entry->first.starts_with(stem + '.'); ++entry) {
    if (entry->first != name) {
      files.insert(files.end(), entry->second.begin(), entry->second.end());
    }
  }
  return nearest_first(std::move(files), user);
}

void CopyIndex::look_around(const fs::path& user) {
  const Root& root = loader_.root();
  const fs::path folder = root.real_path(user).parent_path();
  if (const std::optional<fs::path> site = site_folder_above(folder)) {
    add_tree(*site, most_entries_in_installation);
  } else if (!user.empty()) {
    // Above bin/ or lib/ is the prefix of an installation. Above anything else may be anything.
    const std::string name = folder.filename();
    add_tree(name == "bin" || name.starts_with("lib") ? folder.parent_path() : folder,
             most_entries_nearby);
  }
  for (const fs::path& site : site_folders_) {
    add_tree(root.real_path(site), most_entries_in_installation);
  }
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
    add_folder(above / "lib");
    add_folder(above / "lib64");
  }
  if (std::exchange(has_usual_places_, true)) {
    return;
  }
  if (!root.is_this_machine()) {
    for (const char* top : {"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local", "/opt"}) {
      add_tree(root.real_path(top), most_entries_in_installation);
    }
    return;
  }
  for (const fs::path& place : likely_folders(Need::Kind::library, loader_.environment())) {
    add_folder(place);
  }
}

void CopyIndex::add_folder(const fs::path& folder) {
  if (folders_.insert(folder).second) {
    for (const std::string& name : loader_.root().list_folder(folder)) {
      add_file(folder / name);
    }
  }
}

void CopyIndex::add_tree(const fs::path& top, std::size_t most_entries) {
  if (top != "/" && trees_.insert(top).second) {
    loader_.root().walk_files(
        top, most_entries,
        [](const fs::path& folder) {
          return !contains(Strings{"__pycache__", "include", "share", ".git"}, folder.filename());
        },
        [&](const fs::path& file) { add_file(file); });
  }
}

void CopyIndex::add_file(const fs::path& file) {
  if (contains_text(file.filename().native(), ".so")) {
    append_once(by_name_[file.filename()], file);
  }
}

Paths CopyIndex::nearest_first(Paths files, const fs::path& user) const {
  const Root& root = loader_.root();
  const fs::path real_user = root.real_path(user);
  std::ranges::stable_sort(files, std::greater(),
                           [&](const fs::path& file) { return shared_depth(file, real_user); });
  std::set<fs::path> seen;
  std::erase_if(files, [&](const fs::path& file) {
    return !root.is_file(file) || !seen.insert(root.real_path(file)).second;
  });
  return files;
}

}  // namespace underpin
