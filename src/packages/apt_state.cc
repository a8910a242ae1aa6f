#include "packages/apt_state.h"

#include "base/pattern.h"
#include "base/url.h"
#include "packages/apt_lists.h"
#include "packages/download_meter.h"
#include "packages/dpkg_status.h"

namespace underpin {
namespace {

/// Ubuntu's lists of files are far larger, and those of its updates change every day.
constexpr std::uintmax_t most_bytes_fetched_freely = 10'000'000;
constexpr std::chrono::weeks lifetime_of_large_lists(4);
constexpr std::chrono::seconds longest_silence(20);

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
      apt_(environment, folder()) {}

AptState::AptState(const Environment& environment, const Progress& progress,
                   const EarlierRelease& release)
    : IndexCache(release.title, environment.cache_folder() / "apt/earlier" / release.suite,
                 progress),
      release_title_(release.title),
      apt_(environment, folder(), release.sources) {}

const FileIndex& AptState::index_for_repair() {
  const bool keeps_contents = loaded() == nullptr && has_large_contents() &&
                              has_index(Freshness::recent) && update_package_lists();
  return index(keeps_contents ? Freshness::recent : Freshness::current);
}

Packages AptState::solve(const std::vector<PackageBuild>& packages) const {
  // --reinstall, because a file can be missing from a package that counts as installed.
  Strings command = {"apt-get",
                     "install",
                     "--print-uris",
                     "--reinstall",
                     "--no-install-recommends",
                     "--allow-downgrades",
                     "-o",
                     "Acquire::ForceHash=SHA256",
                     "--"};
  for (const PackageBuild& package : packages) {
    const bool is_pinned =
        !package.is_default || (!release_title_.empty() && !package.version.empty());
    command.push_back(is_pinned ? format("{}={}", package.name, package.version) : package.name);
  }
  const bool is_tidy = refused_lists_.empty() && !has_unfinished_package(apt_.machine_status());
  Captured apt = is_tidy ? apt_.run(lists_, command) : run_on_tidy_machine(command);
  if (is_tidy && !apt.succeeded()) {  // an installed package may lack a dependency, or be on hold
    apt = run_on_tidy_machine(command);
  }
  if (!apt.succeeded()) {
    throw Error(
        format("{} has it, but apt-get cannot install that package{}: {}", packages.front().name,
               refused_lists_.empty() ? "" : " from its other sources", apt_complaint(apt)));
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
  return apt_
      .run(lists_, {"apt-get", "download", "--print-uris", "--", exact_version(package)}, folder())
      .succeeded();
}

void AptState::download(const Package& package, const fs::path& folder,
                        const Heartbeat& heartbeat) {
  const Captured apt =
      apt_.run(lists_, {"apt-get", "download", "--", exact_version(package)}, folder, heartbeat);
  if (apt.succeeded()) {
    return;
  }
  // Ubuntu Pro's lists are public, and its packages need a password that only root can read.
  if (const auto failure = failed_fetch(apt);
      failure && matches_any({"40[13] *", "HttpError40[13]"}, failure->reason)) {
    leave_out_source_of(failure->url);
  }
  throw Error(format("cannot download {}: {}", package.file_name, apt_complaint(apt)));
}

void AptState::download_together(const Packages& packages, const fs::path& folder,
                                 const Heartbeat& heartbeat) const {
  Strings command = {"apt-get", "download", "-o", "Acquire::Retries=0", "--"};
  std::ranges::transform(packages, std::back_inserter(command), exact_version);
  // Where a mirror has gone silent, apt would wait for each package in turn.
  struct Stalled {};
  using std::chrono::steady_clock;
  const TemporaryFolder arrivals(folder);
  std::uint64_t arrived = 0;
  steady_clock::time_point deadline = steady_clock::now() + longest_silence;
  try {
    apt_.run(lists_, command, arrivals.path(), [&] {
      if (const std::uint64_t now = bytes_under(arrivals.path());
          std::exchange(arrived, now) != now) {
        deadline = steady_clock::now() + longest_silence;
      } else if (steady_clock::now() > deadline) {
        throw Stalled();
      }
      heartbeat();
    });
  } catch (const Stalled&) {  // NOLINT(bugprone-empty-catch): what has arrived is still good
  }
  for (const Package& package : packages) {
    const fs::path archive = arrivals.path() / package.file_name;
    if (std::error_code absent; fs::file_size(archive, absent) == package.size) {
      fs::rename(archive, folder / package.file_name);
    }
  }
}

std::chrono::weeks AptState::lifetime() const {
  if (has_large_contents()) {
    return lifetime_of_large_lists;
  }
  return std::chrono::weeks(gap().empty() ? 1 : 0);
}

Paths AptState::fetch_lists() {
  lists_ = folder() / "lists";
  remove_tree(folder() / "sources");  // earlier versions kept them, with any password
  // One dead source fails the update, and the others may still have answered.
  const std::string complaint = apt_complaint(apt_.update(lists_, /*with_contents=*/true));
  Paths lists = glob_under(lists_, "*_Contents-*");
  if (lists.empty()) {
    throw Error(complaint.empty()
                    ? "apt's sources publish no index of files"
                    : format("cannot fetch {}'s index of files: {}",
                             release_title_.empty() ? "apt" : release_title_, complaint));
  }
  note_gap(complaint.empty() ? ""
                             : "one of apt's sources did not answer: " + without_urls(complaint));
  std::ranges::copy(glob_under(lists_, "*_Packages*"), std::back_inserter(lists));
  return lists;
}

void AptState::read_lists(const Paths& /*lists*/, FileIndex::Builder& index) const {
  read_apt_lists(lists_, apt_.run(lists_, {"apt-cache", "dumpavail"}).output, index);
}

bool AptState::has_large_contents() const {
  std::uintmax_t bytes = 0;
  for (const fs::path& list : glob_under(folder(), "lists/*_Contents-*")) {
    std::error_code gone;
    const std::uintmax_t size = fs::file_size(list, gone);
    bytes += gone ? 0 : size;
  }
  return bytes > most_bytes_fetched_freely;
}

/// They have a folder of their own, because apt takes a list of files for current when the Release
/// beside it is. False if a source has answered that the index does not know.
bool AptState::update_package_lists() {
  const FileLock held = lock_lists();
  const fs::path indexed = folder() / "lists";
  lists_ = folder() / "package-lists";
  if (fs::create_directory(lists_)) {
    for (const fs::path& list : glob_under(indexed, "*_*")) {
      if (std::error_code fetched_instead; !contains_text(list.filename().native(), "_Contents-")) {
        fs::create_hard_link(list, lists_ / list.filename(), fetched_instead);
      }
    }
  }
  apt_.update(lists_, /*with_contents=*/false);
  return std::ranges::all_of(glob_under(lists_, "*Release"), [&](const fs::path& release) {
    return has_entry(indexed / release.filename());
  });
}

void AptState::leave_out_source_of(const std::string& url) {
  const Captured targets = apt_.run(lists_, {"apt-get", "indextargets", "--format",
                                             "$(REPO_URI) $(FILENAME)", "Identifier: Packages"});
  std::map<std::string, Paths> lists_by_source;
  for (const std::string_view line : split(targets.output, "\n")) {
    const std::size_t gap = line.find(' ');
    if (const std::string source = Url(line.substr(0, gap)).shown;
        gap != std::string_view::npos && Url(url).shown.starts_with(source)) {
      lists_by_source[source].emplace_back(line.substr(gap + 1));
    }
  }
  if (!lists_by_source.empty()) {  // the last is the longest
    std::ranges::copy(lists_by_source.rbegin()->second, std::back_inserter(refused_lists_));
    has_lost_source_ = true;
  }
}

/// apt sees no broken package, no source that has refused, and nothing that was installed from one.
Captured AptState::run_on_tidy_machine(Strings command) const {
  const TemporaryFolder view(folder());
  for (const fs::path& list : glob_under(lists_, "*_*")) {
    if (!contains(refused_lists_, list)) {
      fs::create_symlink(list, view.path() / list.filename());
    }
  }
  write_file(view.path() / "status",
             status_in_order(apt_.machine_status(), packages_listed_in(refused_lists_)));
  command.insert(command.begin() + 1,
                 {"-o", format("Dir::State::status={}", view.path() / "status"), "-o",
                  "Dir::Cache::pkgcache="});
  return apt_.run(view.path(), command);
}

}  // namespace underpin
