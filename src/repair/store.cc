#include "repair/store.h"

#include "elf/search_path_edit.h"
#include "packages/download_meter.h"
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

void verify_download(const fs::path& archive, const Package& package) {
  const MappedFile file(archive);
  if (file.bytes().size() < package.size) {
    throw Error(format("the download of {} was cut off after {} of {} bytes", package.file_name,
                       file.bytes().size(), package.size));
  }
  if (sha256(file.bytes()) != package.sha256) {
    throw Error(
        format("{} does not have the SHA-256 hash that its index gives", package.file_name));
  }
}

}  // namespace

Store::Store(const Environment& environment) : root_(environment.cache_folder() / "store/v1") {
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

fs::path Store::prefix_of(const Packages& packages) const {
  Strings hashes;
  std::ranges::transform(packages, std::back_inserter(hashes), &Package::sha256);
  std::ranges::sort(hashes);
  return root_ / "packages" / short_hash(join(hashes, "\n"));
}

void Store::add(const Packages& packages, PackageSource& source, const Progress& progress) const {
  const FileLock held = lock(progress);
  const fs::path prefix = prefix_of(packages);
  make_entry(prefix, root_ / "work", [&](const fs::path& draft) {
    const TemporaryFolder downloads(root_ / "work");
    Packages located = packages;
    source.locate(located);
    Paths archives;
    for (const Package& package : located) {
      progress(format("[{}/{}] fetching {} {} ({})", archives.size() + 1, packages.size(),
                      package.name, package.version, human_size(package.size)));
      archives.push_back(downloads.path() / package.file_name);
      source.download(package, downloads.path(),
                      download_meter(archives.back(), package.size, progress));
      verify_download(archives.back(), package);
    }
    source.unpack(archives, draft, prefix);
  });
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
  for (const char* kind : {"packages/*", "views/*", "copies/*", "launchers/*"}) {
    std::ranges::copy(glob_under(root_, kind), std::back_inserter(all));
  }
  return all;
}

void Store::remove(const Paths& unused, const Progress& progress) const {
  const FileLock held = lock(progress);
  InUseMark::require_none(root_, "a fix");
  const TemporaryFolder bin(root_ / "work");
  for (const fs::path& entry : unused) {
    // Renamed first, so that no half of an entry is left under its name.
    fs::rename(entry, bin.path() / short_hash(entry.native()));
  }
}

/// Reached through a symlink, a library takes the view for its $ORIGIN and loses its siblings.
fs::path Store::target_for_view(const fs::path& file) const {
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

}  // namespace underpin
