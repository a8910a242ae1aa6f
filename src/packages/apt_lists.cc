#include "packages/apt_lists.h"

#include <map>
#include <ranges>

#include "base/error.h"

namespace underpin {
namespace {

/// The list may be compressed.
void for_each_line(ByteSource list, const std::function<void(std::string_view)>& use) {
  constexpr std::size_t longest_line = 16'000'000;
  const std::string name = list.name;
  ArchiveReader reader(std::move(list), ArchiveReader::Format::raw);
  if (!reader.find("*")) {
    return;
  }
  std::string pending;
  for (std::string_view block = reader.read_some(); !block.empty(); block = reader.read_some()) {
    pending += block;
    std::size_t start = 0;
    for (std::size_t end = 0; (end = pending.find('\n', start)) != std::string::npos;
         start = end + 1) {
      use(std::string_view(pending).substr(start, end - start));
    }
    if (pending.erase(0, start).size() > longest_line) {
      throw Error(format("{} has an entry of more than {}", name, human_size(longest_line)));
    }
  }
  use(pending);
}

using Versions = std::map<std::string, std::string, std::less<>>;

std::string version_in(const Versions& versions, std::string_view package) {
  const auto found = versions.find(package);
  return found == versions.end() ? "" : found->second;
}

/// Of several versions of a package, it keeps the one in `preferred`, or else the highest.
void read_versions(ByteSource list, const Versions& preferred, Versions& versions) {
  std::string package;
  for_each_line(std::move(list), [&](std::string_view line) {
    if (line.starts_with("Package:")) {
      package = trim(line.substr(line.find(':') + 1));
    } else if (line.starts_with("Version:")) {
      const std::string version(trim(line.substr(line.find(':') + 1)));
      const std::string best = version_in(preferred, package);
      std::string& kept = versions[package];
      if (kept.empty() || version == best || (kept != best && version_less(kept, version))) {
        kept = version;
      }
    }
  });
}

/// apt names a list after its URL, so the lists of one release begin alike.
std::string release_of_list(const fs::path& contents) {
  const std::string name = contents.filename();
  return name.substr(0, name.rfind("Contents-"));
}

}  // namespace

/// A line is a path, white space, and "section/package,section/package".
void read_apt_contents(ByteSource contents, const BuildOf& build_of, FileIndex::Builder& index) {
  for_each_line(std::move(contents), [&](std::string_view line) {
    if (line.starts_with("usr/share/") && !contains_text(line, ".pc") &&
        !contains_text(line, ".cmake") && !line.starts_with("usr/share/perl") &&
        !line.starts_with("usr/share/aclocal/")) {
      return;  // nine lines in ten
    }
    line = trim(line);
    const std::size_t gap = line.find_last_of(" \t");
    const std::string_view path = trim(line.substr(0, gap));
    if (gap != std::string_view::npos && FileIndex::Builder::wants(path)) {
      for (const std::string_view qualified : split(line.substr(gap + 1), ",")) {
        index.add(path, build_of(qualified.substr(qualified.rfind('/') + 1)));
      }
    }
  });
}

std::set<std::string> packages_listed_in(const Paths& lists) {
  Versions versions;
  for (const fs::path& list : lists) {
    read_versions(ByteSource::of_file(list), {}, versions);
  }
  const auto names = std::views::keys(versions);
  return {names.begin(), names.end()};
}

void read_apt_lists(const fs::path& lists, std::string_view candidates, FileIndex::Builder& index) {
  Versions defaults;
  read_versions(ByteSource::of_text("apt's list of packages", candidates), {}, defaults);

  const Paths contents_files = glob_under(lists, "*_Contents-*");
  std::map<std::string, Versions> releases;
  for (const fs::path& contents : contents_files) {
    releases[release_of_list(contents)];
  }
  std::set<std::string, std::less<>> described;  // those whose default version has a file list
  for (auto& [release, versions] : releases) {
    for (const fs::path& list : glob_under(lists, "*_Packages*")) {
      if (list.filename().native().starts_with(release)) {
        read_versions(ByteSource::of_file(list), defaults, versions);
      }
    }
    for (const auto& [package, version] : versions) {
      if (version == version_in(defaults, package)) {
        described.insert(package);
      }
    }
  }
  for (const fs::path& contents : contents_files) {
    const Versions& versions = releases.at(release_of_list(contents));
    // Debian publishes no Contents for security updates, which keep the files that they replace.
    const auto build_of = [&](std::string_view package) -> PackageBuild {
      const std::string usual = version_in(defaults, package);
      const std::string own = version_in(versions, package);
      const bool is_default = own == usual || own.empty() || !described.contains(package);
      return {std::string(package), is_default && !usual.empty() ? usual : own, is_default};
    };
    read_apt_contents(ByteSource::of_file(contents), build_of, index);
  }
}

}  // namespace underpin
