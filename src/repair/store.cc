#include "repair/store.h"

#include "base/escape.h"
#include "elf/search_path_edit.h"
#include "packages/downloads.h"
#include "supply/prefix.h"
#include "supply/python_layer.h"
#include "system/hash.h"
#include "system/signals.h"

namespace underpin {
namespace {

/// Lets `fill` build an entry in a folder under `work`, and renames that to `entry`.
void make_entry(const fs::path& entry, const fs::path& work,
                const std::function<void(const fs::path& draft)>& fill) {
  if (is_folder(entry)) {
    return;
  }
  const TemporaryFolder temporary(work);
  const fs::path draft = temporary.path() / "entry";
  make_folders(draft);
  fill(draft);
  throw_if_interrupted();
  make_folders(entry.parent_path());
  std::error_code failure;
  fs::rename(draft, entry, failure);
  if (failure && !is_folder(entry)) {  // another underpin may have been faster
    throw os_error("create", entry, failure.value());
  }
}

/// It has the hashes of the prefix's packages, one on each line.
constexpr std::string_view package_list_name = "underpin-packages-v1";

}  // namespace

Store::Store(const Environment& environment)
    : environment_(environment), root_(environment.cache_folder() / "store/v1") {
  if (root_.native().find_first_of(":;$") != std::string::npos) {
    throw Error(
        format("{} cannot be put on a search path; set XDG_CACHE_HOME to a path without "
               "`:`, `;` or `$`",
               root_));
  }
}

FileLock Store::lock(const Progress& progress) const {
  FileLock held(root_ / "lock",
                [&] { progress("waiting for another underpin to finish fetching"); });
  remove_tree(root_ / "work");  // whatever is there was left by a process that was killed
  return held;
}

fs::path Store::prefix_of(const Packages& packages, const fs::path& site) const {
  Strings hashes = hashes_of(packages);
  std::ranges::sort(hashes);
  return root_ / "packages" / short_hash(join(hashes, "\n") + site.native());
}

void Store::add(const Packages& packages, PackageSource& source, const Progress& progress) const {
  const fs::path prefix = prefix_of(packages);
  const bool is_condas = packages.front().origin == Origin::conda_forge;
  if (!is_condas && !has(packages)) {
    add_trees(packages, source, progress);
  }
  const FileLock held = lock(progress);
  make_entry(prefix, root_ / "work", [&](const fs::path& draft) {
    if (!is_condas) {
      lay_out_prefix(trees_of(packages), PrefixContents::Kind::separate, draft, prefix);
      return;
    }
    const TemporaryFolder downloads(root_ / "work");
    download_each(packages, source, downloads.path(), progress,
                  [&](const Package& /*package*/, const fs::path& archive) {
                    unpack_conda_packages({archive}, draft, prefix);
                  });
  });
}

void Store::add_over(const fs::path& site, const Packages& packages, PackageSource& source,
                     const Progress& progress) const {
  add_over(site, packages, progress, [&](const fs::path& draft) {
    const TemporaryFolder downloads(root_ / "work");
    download_each(packages, source, downloads.path(), progress,
                  [&](const Package& /*package*/, const fs::path& archive) {
                    unpack_conda_packages({archive}, draft, prefix_of(packages, site));
                  });
  });
}

void Store::add_over(const fs::path& site, const Packages& packages, const Progress& progress,
                     const std::function<void(const fs::path& draft)>& unpack) const {
  const FileLock held = lock(progress);
  make_entry(prefix_of(packages, site), root_ / "work", [&](const fs::path& draft) {
    unpack(draft);
    complete_python_layer(draft, site);
  });
}

PackageTree Store::tree_of(const Package& package) const {
  return {root_ / "trees" / short_hash(package.sha256)};
}

std::vector<PackageTree> Store::trees_of(const Packages& packages) const {
  std::vector<PackageTree> trees;
  std::ranges::transform(packages, std::back_inserter(trees),
                         [&](const Package& package) { return tree_of(package); });
  return trees;
}

Packages Store::without_tree(Packages packages) const {
  std::erase_if(packages,
                [&](const Package& package) { return is_folder(tree_of(package).folder); });
  return packages;
}

void Store::add_trees(const Packages& packages, PackageSource& source,
                      const Progress& progress) const {
  const FileLock held = lock(progress);
  const TemporaryFolder downloads(root_ / "work");
  download_each(without_tree(packages), source, downloads.path(), progress,
                [&](const Package& package, const fs::path& archive) {
                  make_entry(tree_of(package).folder, root_ / "work", [&](const fs::path& draft) {
                    if (package.origin == Origin::apt) {
                      unpack_deb(archive, {draft});
                    } else {
                      unpack_rpm(archive, {draft}, environment_);
                    }
                  });
                });
}

void Store::copy_entry(const fs::path& entry, const Store& other) const {
  if (!is_folder(entry)) {
    return;
  }
  const fs::path copy = root_ / entry.lexically_relative(other.root_);
  make_entry(copy, copy.parent_path(), [&](const fs::path& draft) {
    walk_files(
        entry, SIZE_MAX,
        [&](const fs::path& folder) {
          make_folders(draft / folder.lexically_relative(entry));
          return true;
        },
        [&](const fs::path& file) { link_or_copy(file, draft / file.lexically_relative(entry)); });
  });
}

void Store::copy_trees(const Packages& packages, const Store& other) const {
  for (const Package& package : packages) {
    copy_entry(other.tree_of(package).folder, other);
  }
}

fs::path Store::prefix_of_project(const fs::path& project_root) const {
  return root_ / "prefixes" / short_hash(project_root.native());
}

FileLock Store::lock_prefix(const fs::path& project_root,
                            const std::function<void()>& on_wait) const {
  return FileLock(root_ / "prefix-locks" / prefix_of_project(project_root).filename(), on_wait);
}

Strings Store::hashes_in_prefix(const fs::path& project_root) const {
  int absent = 0;
  const MappedFile list(prefix_of_project(project_root) / package_list_name, absent);
  const auto hashes = words(list.bytes());
  return {hashes.begin(), hashes.end()};
}

void Store::lay_out(const fs::path& project_root, const Packages& packages) const {
  if (packages.empty() || hashes_in_prefix(project_root) == hashes_of(packages)) {
    return;
  }
  const fs::path prefix = prefix_of_project(project_root);
  const fs::path work = root_ / "prefix-work" / prefix.filename();
  remove_tree(work);  // whatever is there was left by a process that was killed
  const TemporaryFolder temporary(work);
  const fs::path draft = temporary.path() / "new";
  make_folders(draft);
  lay_out_prefix(trees_of(packages), PrefixContents::Kind::extension, draft, prefix);
  write_file(draft / package_list_name, join(hashes_of(packages), "\n"));
  make_folders(prefix.parent_path());
  if (has_entry(prefix)) {
    fs::rename(prefix, temporary.path() / "old");
  }
  fs::rename(draft, prefix);
}

void Store::link(const Packages& packages, const fs::path& built, const Progress& progress) const {
  const FileLock held = lock(progress);
  const fs::path prefix = prefix_of(packages);
  if (!has(packages)) {
    make_folders(prefix.parent_path());
    fs::remove(prefix);  // a link whose build has gone
    fs::create_symlink(built, prefix);
  }
}

fs::path Store::view(const fs::path& folder, const Strings& names, const Strings& as) const {
  std::map<std::string, fs::path> targets;
  std::string description;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string& name = as.empty() ? names[i] : as[i];
    targets[name] = target_for_view(folder / names[i]);
    description += name + '\0' + targets[name].native() + '\0';
  }
  fs::path entry = root_ / "views" / short_hash(description);
  make_entry(entry, entry.parent_path(), [&](const fs::path& draft) {
    for (const auto& [name, target] : targets) {
      fs::create_symlink(target, draft / name);
    }
  });
  return entry;
}

fs::path Store::folder_of(const Launchers& launchers) const {
  std::string description;
  for (const auto& [name, script] : launchers) {
    description += format("{}\n{}", name, script);
  }
  fs::path entry = root_ / "launchers" / short_hash(description);
  make_entry(entry, entry.parent_path(), [&](const fs::path& draft) {
    for (const auto& [name, script] : launchers) {
      write_file(draft / name, script);
      fs::permissions(draft / name, fs::perms::owner_exec, fs::perm_options::add);
    }
  });
  return entry;
}

Paths Store::entries() const {
  Paths all;
  for (const char* kind :
       {"prefixes/*", "trees/*", "packages/*", "views/*", "copies/*", "launchers/*"}) {
    std::ranges::copy(glob_under(root_, kind), std::back_inserter(all));
  }
  return all;
}

Paths Store::needed_by(const fs::path& entry) const {
  Paths needed;
  for (const fs::path& link :
       entry.parent_path() == root_ / "views" ? glob_under(entry, "*") : Paths{entry}) {
    std::error_code is_no_link;
    if (fs::path target = fs::read_symlink(link, is_no_link); !is_no_link) {
      needed.push_back(std::move(target));
    }
  }
  return needed;
}

void Store::remove(const Paths& unused, const Progress& progress) const {
  const FileLock held = lock(progress);
  const TemporaryFolder bin(root_ / "work");
  for (const fs::path& entry : unused) {
    // Renamed first, so that no half of an entry is left under its name.
    fs::rename(entry, bin.path() / short_hash(entry.native()));
  }
}

/// Reached through a symlink, a library takes the view for its $ORIGIN and loses its siblings.
fs::path Store::target_for_view(const fs::path& file) const {
  // nvcc looks for its toolkit beside the name that it was started by, even if that is a symlink.
  if (file.filename() == "nvcc") {
    return folder_of(
               {{"nvcc", format("#!/bin/sh\nexec {} \"$@\"\n", shell_quote(file.native()))}}) /
           "nvcc";
  }
  const ElfFile library(file);
  if (library.is_program() || !needs_fixed_origin(library)) {
    return file;
  }
  const fs::path entry = root_ / "copies" / short_hash_of_file(file);
  make_entry(entry, entry.parent_path(), [&](const fs::path& draft) {
    write_file(draft / file.filename(), with_fixed_origin(library, file.parent_path()));
  });
  return entry / file.filename();
}

Strings hashes_of(const Packages& packages) {
  Strings hashes;
  std::ranges::transform(packages, std::back_inserter(hashes), &Package::sha256);
  return hashes;
}

}  // namespace underpin
