#include "packages/apt_state.h"

#include "base/pattern.h"
#include "packages/apt_lists.h"
#include "system/privileges.h"

namespace underpin {
namespace {

/// Read after the system's configuration. The hooks would act on the system's state. Debian
/// publishes Contents for each component, and Ubuntu for the whole release.
constexpr std::string_view private_configuration = R"conf(
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear APT::Update::Post-Invoke-Stats;
#clear APT::Install::Pre-Invoke;
#clear APT::Install::Post-Invoke-Success;
#clear AptCli::Hooks;
Debug::NoLocking "true";
Dir::Cache::pkgcache "pkgcache.bin";
Dir::Cache::srcpkgcache "";
Acquire::Retries "1";
Acquire::Languages "none";
Acquire::PDiffs "false";
Acquire::IndexTargets::deb::Contents-deb {
  MetaKey "$(COMPONENT)/Contents-$(ARCHITECTURE)";
  ShortDescription "Contents-$(ARCHITECTURE)";
  Description "$(RELEASE)/$(COMPONENT) $(ARCHITECTURE) Contents";
  flatMetaKey "Contents-$(ARCHITECTURE)";
  flatDescription "$(RELEASE) Contents";
  KeepCompressed "true";
  KeepCompressedAs "gz";
  DefaultEnabled "true";
};
Acquire::IndexTargets::deb::Contents-deb-legacy {
  MetaKey "Contents-$(ARCHITECTURE)";
  ShortDescription "Contents-$(ARCHITECTURE)";
  Description "$(RELEASE) $(ARCHITECTURE) Contents";
  KeepCompressed "true";
  KeepCompressedAs "gz";
  Fallback-Of "Contents-deb";
  Identifier "Contents-deb";
};
)conf";

/// apt's first complaint, without the URL, which may hold a password.
std::string apt_complaint(const Captured& apt) {
  static const Pattern complaint(R"((?m)^[EW]: (?:Failed to fetch \S+ +)?(?P<text>.+))");
  for (const std::string& text : complaint.find_all(apt.errors)) {
    if (!text.starts_with("Download is performed unsandboxed")) {
      return text;
    }
  }
  return apt.succeeded() ? "" : format("apt-get exits {}", apt.ending.status());
}

/// A line of `--print-uris`: 'URL' NAME_VERSION_ARCHITECTURE.deb SIZE SHA256:HASH
Package parse_download_line(std::string_view line) {
  static const Pattern fields(
      R"(^'.*' (?P<file>(?P<name>[^_ ]+)_(?P<version>[^_ ]+)_\S+) (?P<size>\d{1,15}) SHA256:(?P<hash>[0-9a-f]{64})$)");
  auto groups = fields.match(line);
  if (!groups || !is_plain_name((*groups)["file"])) {
    throw Error("apt-get lists a package without a SHA-256 hash, which underpin does not accept");
  }
  Pattern::Groups& field = *groups;
  return {Origin::apt,   field["name"], replace_all(field["version"], "%3a", ":"),
          field["file"], field["hash"], std::stoull(field["size"])};
}

std::string exact_version(const Package& package) {
  return format("{}={}", package.name, package.version);
}

}  // namespace

AptState::AptState(const Environment& environment, const Progress& progress)
    : IndexCache("apt", environment.cache_folder() / "apt", progress),
      environment_(helper_environment(environment)) {}

AptState::AptState(const Environment& environment, const Progress& progress, EarlierRelease release)
    : IndexCache(release.title, environment.cache_folder() / "apt/earlier" / release.suite,
                 progress),
      environment_(helper_environment(environment)),
      release_(std::move(release)) {}

SourceFiles AptState::source_files() const {
  static const Pattern value(R"((?m)^\w+='(.*)'$)");
  const Captured places = capture({{"apt-config", "shell", "LIST", "Dir::Etc::sourcelist/f",
                                    "PARTS", "Dir::Etc::sourceparts/d"},
                                   environment_});
  SourceFiles files;
  for (const std::string& place : value.find_all(places.output)) {
    for (const fs::path& path : is_folder(place) ? glob_under(place, "*") : Paths{place}) {
      if (int unreadable = 0;
          path == place || path.extension() == ".list" || path.extension() == ".sources") {
        files[path] = MappedFile(path, unreadable).bytes();
      }
    }
  }
  return files;
}

Packages AptState::solve(const std::vector<PackageBuild>& packages) const {
  // --reinstall, because a file can be missing from a package that counts as installed.
  Strings arguments = {"install",
                       "--print-uris",
                       "--reinstall",
                       "--no-install-recommends",
                       "--allow-downgrades",
                       "-o",
                       "Acquire::ForceHash=SHA256",
                       "--"};
  for (const PackageBuild& package : packages) {
    const bool is_pinned = !package.is_default || (release_ && !package.version.empty());
    arguments.push_back(is_pinned ? format("{}={}", package.name, package.version) : package.name);
  }
  const Captured apt = run("apt-get", arguments);
  if (!apt.succeeded()) {
    throw Error(format("{} has it, but apt-get cannot install that: {}", packages.front().name,
                       apt_complaint(apt)));
  }
  Packages closure;
  for (const std::string_view line : split(apt.output, "\n")) {
    if (line.starts_with('\'')) {
      closure.push_back(parse_download_line(line));
    }
  }
  return closure;
}

bool AptState::offers(const Package& package) const {
  return is_folder(folder() / "lists") &&
         run("apt-get", {"download", "--print-uris", "--", exact_version(package)}, folder())
             .succeeded();
}

void AptState::download(const Package& package, const fs::path& folder,
                        const Heartbeat& heartbeat) const {
  const Captured apt =
      run("apt-get", {"download", "--", exact_version(package)}, folder, heartbeat);
  if (!apt.succeeded()) {
    throw Error(format("cannot download {}: {}", package.file_name, apt_complaint(apt)));
  }
}

Paths AptState::fetch_lists() {
  make_folders(folder() / "lists/partial");
  make_folders(folder() / "cache/archives/partial");
  write_file(folder() / "apt.conf", private_configuration);
  if (release_) {
    const fs::path sources = folder() / "sources";
    remove_tree(sources);
    make_folders(sources);
    fs::permissions(sources, fs::perms::owner_all);  // a mirror's address may hold a password
    for (const auto& [name, text] : release_->sources) {
      write_file(sources / name, text);
    }
  }
  // One dead source fails the update, and the others may still have answered.
  const std::string complaint = apt_complaint(run("apt-get", {"update"}));
  Paths lists = glob_under(folder() / "lists", "*_Contents-*");
  if (lists.empty()) {
    throw Error(complaint.empty() ? "apt's sources publish no index of files"
                                  : format("cannot fetch {}'s index of files: {}",
                                           release_ ? release_->title : "apt", complaint));
  }
  std::ranges::copy(glob_under(folder() / "lists", "*_Packages*"), std::back_inserter(lists));
  return lists;
}

void AptState::read_lists(const Paths& /*lists*/, FileIndex::Builder& index) const {
  read_apt_lists(folder() / "lists", run("apt-cache", {"dumpavail"}).output, index);
}

Captured AptState::run(const std::string& program, const Strings& arguments,
                       const fs::path& working_folder, const Heartbeat& heartbeat) const {
  Strings command = {program, "-qq", "-c", folder() / "apt.conf"};
  const auto set = [&](std::string_view option, const fs::path& value) {
    command.insert(command.end(), {"-o", format("{}={}", option, value)});
  };
  set("Dir::State::lists", folder() / "lists");
  set("Dir::Cache", folder() / "cache");
  if (release_) {
    set("Dir::Etc::sourcelist", "/dev/null");
    set("Dir::Etc::sourceparts", folder() / "sources");
    set("APT::Default-Release", "");
  }
  if (!can_change_user()) {
    // As root of a rootless container, apt would fail to become its own user for downloads.
    set("APT::Sandbox::User", "root");
  }
  command.insert(command.end(), arguments.begin(), arguments.end());
  return capture({command, environment_, working_folder}, heartbeat);
}

}  // namespace underpin
