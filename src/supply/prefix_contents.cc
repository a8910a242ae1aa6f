#include "supply/prefix_contents.h"

#include "base/platform.h"
#include "elf/elf_file.h"
#include "supply/alternatives.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

bool is_merged_into_usr(const fs::path& top) {
  return top == "bin" || top == "sbin" || top == "lib" || top == "lib64";
}

bool is_documentation(const fs::path& path) {
  return std::ranges::any_of(
      Paths{"/usr/share/doc", "/usr/share/man", "/usr/share/info", "/usr/share/lintian"},
      [&](const fs::path& folder) { return is_within(path, folder); });
}

/// Tools search such a folder in the prefix and on the machine, one after the other. Any other
/// folder belongs to one program or library, which knows of only one place for it.
bool is_on_search_path(const fs::path& folder) {
  static const Strings patterns = {format("/usr/*/{}", host_triplet),
                                   "*/pkgconfig",
                                   "/usr/lib*/cmake",
                                   "/usr/share/cmake",
                                   "/usr/lib/python3",
                                   "*-packages*",
                                   "*/perl*",
                                   "/usr/local/*",
                                   "/usr/share/locale*"};
  return !is_within(folder, "/usr") || std::distance(folder.begin(), folder.end()) <= 3 ||
         matches_any(patterns, folder);
}

}  // namespace

fs::path installed_path(const fs::path& path) {
  const fs::path plain = plain_folder("/" / path).relative_path();
  return (!plain.empty() && is_merged_into_usr(*plain.begin()) ? "/usr" : "/") / plain;
}

std::optional<fs::path> on_machine(const fs::path& path) {
  if (has_entry(path)) {
    return path;
  }
  const fs::path below = path.lexically_relative("/usr");
  return !below.empty() && is_merged_into_usr(*below.begin()) && has_entry("/" / below)
             ? std::optional("/" / below)
             : std::nullopt;
}

PrefixContents::PrefixContents(const std::vector<PackageTree>& packages, Kind kind) : kind_(kind) {
  for (const PackageTree& package : packages) {
    add_package(package);
  }
  add_alternatives(packages);
  // A path cannot be both. As a folder it leads nowhere else.
  std::erase_if(entries_, [&](const auto& entry) { return folders_.contains(entry.first); });
  add_private_libraries();
  merge_with_machine();
  if (kind == Kind::extension) {
    set_gcc_programs_apart();
  }
}

bool PrefixContents::has(const fs::path& path) const {
  constexpr int longest_chain = 16;
  fs::path rest = installed_path(path);
  for (int links = 0; links < longest_chain; ++links) {
    fs::path start = rest;
    while (start.has_relative_path() && !entries_.contains(start)) {
      start = start.parent_path();
    }
    if (!start.has_relative_path()) {
      return folders_.contains(rest);
    }
    const Entry& entry = entries_.at(start);
    if (entry.target.empty() || entry.target == start) {
      return start == rest;
    }
    rest = installed_path(entry.target / rest.lexically_relative(start));
  }
  return false;
}

bool PrefixContents::has_moved(const fs::path& path) const {
  const fs::path installed = installed_path(path);
  const bool is_merged = folders_.contains(installed) && !is_on_search_path(installed);
  return has(installed) && (is_merged || !on_machine(installed));
}

void PrefixContents::borrow(const fs::path& path) {
  const fs::path installed = installed_path(path);
  for (fs::path above = installed; above.has_relative_path(); above = above.parent_path()) {
    if (entries_.contains(above)) {
      return;
    }
  }
  if (folders_.contains(installed) || !on_machine(installed)) {
    return;
  }
  if (is_folder(installed) && is_on_search_path(installed)) {
    add_folder(installed);
  } else {
    add_folder(installed.parent_path());
    entries_[installed] = {.target = installed};
  }
}

void PrefixContents::move(const fs::path& from, const fs::path& to) {
  if (!has(to)) {
    entries_[to] = std::exchange(entries_.at(from), {.target = to});
  }
}

void PrefixContents::add_package(const PackageTree& package) {
  const auto installed = [&](const fs::path& file) {
    return installed_path(file.lexically_relative(package.files()));
  };
  const auto enter = [&](const fs::path& folder) {
    if (is_documentation(installed(folder))) {
      return false;
    }
    if (!on_machine(installed(folder))) {
      add_folder(installed(folder));
    }
    return true;
  };
  walk_files(package.files(), SIZE_MAX, enter, [&](const fs::path& file) {
    if (!fs::is_symlink(file)) {
      add(installed(file), {.source = file});
      return;
    }
    const fs::path folder = "/" / file.parent_path().lexically_relative(package.files());
    if (const fs::path target = installed_path(folder / fs::read_symlink(file));
        target != installed(file)) {
      add(installed(file), {.target = target});
    }
  });
}

/// The links that the packages' scripts would make, such as mpicc and libblas.so.
void PrefixContents::add_alternatives(const std::vector<PackageTree>& packages) {
  std::map<std::string, AlternativeGroup> best;
  for (const PackageTree& package : packages) {
    int absent = 0;
    for (const AlternativeGroup& group :
         alternatives_in(MappedFile(package.script(), absent).bytes())) {
      const AlternativeGroup::Link& first = group.links.front();
      if (has(first.target) &&
          (!best.contains(first.name) || best[first.name].priority < group.priority)) {
        best[first.name] = group;
      }
    }
  }
  for (const auto& [name, group] : best) {
    for (const AlternativeGroup::Link& link : group.links) {
      if (has(link.target)) {
        add(installed_path(link.path), {.target = installed_path(link.target)});
        add("/etc/alternatives/" + link.name, {.target = installed_path(link.target)});
      }
    }
  }
}

/// A RUNPATH under /usr leads nowhere in a prefix, so what it would find joins the other libraries.
void PrefixContents::add_private_libraries() {
  const fs::path usual = is_folder(fs::path("/usr/lib") / host_triplet)
                             ? fs::path("/usr/lib") / host_triplet
                             : "/usr/lib64";
  std::map<fs::path, fs::path> links;
  for (const auto& [path, entry] : entries_) {
    if (entry.source.empty() ||
        (!is_program(entry.source) && !contains_text(path.native(), ".so"))) {
      continue;
    }
    const ElfFile file(entry.source);
    for (const fs::path folder : split(file.runpath().value_or(file.rpath().value_or("")), ":")) {
      for (const std::string& soname : folder.is_absolute() ? file.needed() : Strings()) {
        if (!contains(soname, '/') && has(folder / soname) && !has(usual / soname)) {
          links.emplace(usual / soname, installed_path(folder / soname));
        }
      }
    }
  }
  for (const auto& [path, target] : links) {
    add(path, {.target = target});
  }
}

/// gfortran looks for GCC's files beside its own, and aclocal for every package's macros.
void PrefixContents::merge_with_machine() {
  for (const fs::path& folder : std::set(folders_)) {
    for (const std::string& name : is_on_search_path(folder) ? Strings() : list_folder(folder)) {
      borrow(folder / name);
    }
  }
}

/// A GCC that has been moved looks beside itself before it looks on COMPILER_PATH, and so would
/// pass the launchers there. These programs go where only that variable leads.
void PrefixContents::set_gcc_programs_apart() {
  static const Strings programs = {"cc1", "cc1plus", "f951", "collect2"};
  for (const auto& [path, entry] : std::map(entries_)) {
    const fs::path top = path.parent_path().parent_path().parent_path();
    if (contains(programs, path.filename()) && matches_glob("/usr/lib*/gcc", top)) {
      entries_.erase(path);
      add("/usr/libexec/gcc-programs" / path.lexically_relative(top), entry);
    }
  }
}

void PrefixContents::add(const fs::path& path, Entry entry) {
  if (kind_ == Kind::separate || !on_machine(path)) {
    add_folder(path.parent_path());
    entries_[path] = std::move(entry);
  }
}

void PrefixContents::add_folder(const fs::path& folder) {
  for (fs::path above = folder; above.has_relative_path() && folders_.insert(above).second;) {
    above = above.parent_path();
  }
}

}  // namespace underpin
