#include "packages/dnf.h"

#include "base/escape.h"
#include "base/pattern.h"
#include "base/platform.h"
#include "knowledge/providers.h"
#include "machine/prober.h"
#include "packages/ranking.h"
#include "packages/rpm_metadata.h"
#include "system/download.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

std::string dnf_specification(const PackageBuild& package) {
  return package.is_default ? package.name : format("{}-{}", package.name, package.version);
}

/// dnf's last word, without URLs, which may hold a password.
std::string dnf_complaint(const Captured& dnf) {
  if (contains_text(dnf.errors, "No such command")) {
    return "dnf lacks its download command, which is in dnf-plugins-core";
  }
  const std::string last = without_urls(split(trim(dnf.errors), "\n").back());
  return last.empty() ? format("dnf exits with status {}", dnf.ending.status()) : last;
}

/// A list lies in CACHE/REPOSITORY-HASH/repodata.
std::string repository_of(const fs::path& list) {
  const std::string folder = list.parent_path().parent_path().filename();
  return folder.substr(0, folder.rfind('-'));
}

/// The outputs of `dnf repolist` and `dnf repoquery` are kept beside the index.
constexpr const char* repository_table = "repositories.txt";
constexpr const char* package_table = "packages.txt";

std::string remark_on_epel(const Need& need) {
  const Strings known = known_packages(need.name, "dnf");
  return format("EPEL may have {}, but is not set up here (install the package epel-release)",
                known.empty() ? "it" : known.front());
}

/// From the settings of a repository, as dnf prints them.
Connection dnf_connection(const std::string& settings) {
  const auto value = [&](std::string_view name) {
    return join(Pattern(format("(?m)^{} = (.+)$", name)).find_all(settings), "");
  };
  const std::string user = value("proxy_username");
  return {.proxy = value("proxy") == "_none_" ? "" : value("proxy"),
          .proxy_login = user.empty() ? "" : format("{}:{}", user, value("proxy_password")),
          .authorities = value("sslcacert"),
          .client_certificate = value("sslclientcert"),
          .client_key = value("sslclientkey")};
}

}  // namespace

DnfSource::DnfSource(const Environment& environment, const Progress& progress)
    : IndexCache("dnf", environment.cache_folder() / "dnf", progress),
      environment_(helper_environment(environment)),
      repositories_(DnfRepositories::parse(read_settings_file(folder() / repository_table))) {
  environment_.unset("PYTHONPATH");
  environment_.unset("PYTHONHOME");
}

std::optional<PackageMatch> DnfSource::match(const Need& need) {
  return best_package(index(Freshness::current), need);
}

Packages DnfSource::solve(const PackageBuilds& packages) {
  Strings arguments = {"download",      "--resolve",
                       "--url",         format("--arch={}", host_processor),
                       "--arch=noarch", "--setopt=install_weak_deps=False"};
  std::ranges::transform(packages, std::back_inserter(arguments), dnf_specification);
  const Captured solver = dnf(arguments);
  Packages closure;
  for (const std::string_view url : words(solver.output)) {
    if (solver.succeeded() && url.ends_with(".rpm")) {
      closure.push_back(record_of(fs::path(url).filename()).package);
    }
  }
  if (std::ranges::count(closure, packages.front().name, &Package::name) == 0) {
    throw Error(format("{} has it, but dnf cannot install that package: {}", packages.front().name,
                       join_remarks({dnf_complaint(solver), gap()})));
  }
  std::ranges::transform(closure, std::back_inserter(dependencies_[packages.front().name]),
                         &Package::name);
  return closure;
}

std::string DnfSource::install_command(const PackageBuilds& packages) const {
  Strings names;
  std::ranges::transform(packages, std::back_inserter(names), &PackageBuild::name);
  if (const auto solved = dependencies_.find(names.front()); solved != dependencies_.end()) {
    names = solved->second;
  }
  Strings command = {"sudo", "dnf", "install"};
  for (const std::string& name : repositories_.extra.empty() ? Strings() : names) {
    const Strings homes = repositories_with(name);
    const auto is_extra = [&](const std::string& id) { return contains(repositories_.extra, id); };
    if (!homes.empty() && std::ranges::all_of(homes, is_extra)) {
      append_once(command, "--enablerepo=" + homes.front());
    }
  }
  std::ranges::transform(packages, std::back_inserter(command), dnf_specification);
  return shell_join(command);
}

std::optional<Offer> DnfSource::find(const Need& need) {
  const std::optional<PackageMatch> found = match(need);
  if (!found) {
    return std::nullopt;
  }
  const Packages closure = solve({found->package});
  return Offer{*std::ranges::find(closure, found->package.name, &Package::name), closure,
               found->folder, install_command({found->package})};
}

Listings DnfSource::list(const Need& need, Freshness freshness) {
  Listings listings;
  for (const PackageMatch& match : rank_packages(index(freshness), need)) {
    listings.push_back(listing_of(match, Origin::dnf, install_command({match.package})));
  }
  return listings;
}

std::string DnfSource::remark_on_no_offer(const Need& need) const {
  if (loaded() == nullptr) {
    return "";
  }
  return join_remarks({remark_on_namesakes(*loaded(), need), gap(),
                       repositories_.lacks_epel ? remark_on_epel(need) : ""});
}

std::string DnfSource::blind_spot(const Need& need) const {
  const Strings known = known_packages(need.name, "dnf");
  const bool is_elsewhere =
      repositories_.lacks_epel && !known.empty() && repositories_with(known.front()).empty();
  return join_remarks({gap(), is_elsewhere ? remark_on_epel(need) : ""});
}

void DnfSource::locate(Packages& packages) {
  for (const Package& package : packages) {
    record_of(package.file_name);
  }
}

void DnfSource::download(const Package& package, const fs::path& destination,
                         const Heartbeat& heartbeat) {
  const std::string repository = record_of(package.file_name).repository;
  const std::string architecture = fs::path(package.file_name).stem().extension();
  const Captured fetch =
      dnf({"download", "--destdir=" + destination.native(), "--repo=" + repository,
           format("{}-{}{}", package.name, package.version, architecture)},
          heartbeat);
  if (!fetch.succeeded()) {
    throw Error(format("cannot download {}: {}", package.file_name, dnf_complaint(fetch)));
  }
  check_signature(destination / package.file_name, repository);
}

Paths DnfSource::fetch_lists() {
  for (const fs::path& log : glob_under(folder(), "*.log*")) {
    remove_tree(log);  // earlier versions kept them, with any password
  }
  repositories_ = {};
  const std::string table = dnf({"repolist", "--all"}).output;
  write_file(folder() / repository_table, table);
  repositories_ = DnfRepositories::parse(table);
  const Captured update = dnf({"makecache", "--refresh"});
  Paths lists = lists_of("filelists");
  if (lists.empty()) {
    throw Error(update.succeeded()
                    ? "none of dnf's repositories has answered with an index of files"
                    : "cannot fetch dnf's index of files: " + dnf_complaint(update));
  }
  Strings silent = repositories_.enabled;
  for (const fs::path& list : lists) {
    std::erase(silent, repository_of(list));
  }
  note_gap(silent.empty() ? "" : format("dnf got no answer from {}", join(silent, ", ")));
  return lists;
}

void DnfSource::read_lists(const Paths& lists, FileIndex::Builder& builder) const {
  const Captured query =
      dnf({"repoquery", "--latest-limit=1", "--queryformat=%{name} %{evr} %{repoid}\n"});
  if (!query.succeeded()) {
    throw Error("dnf cannot list its packages: " + dnf_complaint(query));
  }
  write_file(folder() / package_table, '\n' + query.output);
  std::map<std::string, std::string> newest;
  for (const std::string_view line : split(query.output, "\n")) {
    if (const auto fields = words(line); fields.size() == 3) {
      newest.emplace(fields[0], fields[1]);
    }
  }
  for (const fs::path& list : lists) {
    read_rpm_file_lists(ByteSource::of_file(list), newest, builder);
  }
}

/// The cache may still have those of a repository that has been disabled.
Paths DnfSource::lists_of(std::string_view kind) const {
  Paths lists = glob_under(folder(), format("cache/*/repodata/*{}.xml*", kind));
  const Strings asked = repositories_.asked();
  std::erase_if(lists, [&](const fs::path& list) {
    return !asked.empty() && !contains(asked, repository_of(list));
  });
  return lists;
}

Strings DnfSource::repositories_with(const std::string& package) const {
  int absent = 0;
  const MappedFile table(folder() / package_table, absent);
  return Pattern(format(R"(\n\Q{}\E \S+ (\S+))", package)).find_all(table.bytes());
}

const DnfSource::Record& DnfSource::record_of(const std::string& file_name) {
  if (records_.empty()) {
    index(Freshness::current);
    for (const fs::path& list : lists_of("primary")) {
      read_rpm_packages(ByteSource::of_file(list), [&](const Package& package) {
        records_.try_emplace(package.file_name, package, repository_of(list));
      });
    }
  }
  const auto found = records_.find(file_name);
  if (found == records_.end() || found->second.package.sha256.empty()) {
    throw Error(
        format("none of this machine's dnf repositories lists {} with a SHA-256 hash", file_name));
  }
  return found->second;
}

/// `dnf download` checks no signature. This takes the keys that rpm has, and then those that the
/// repository names, which dnf would import on its first use.
void DnfSource::check_signature(const fs::path& archive, const std::string& repository) const {
  static const Pattern is_off(R"((?m)^(?:pkg_)?gpgcheck = 0$)");
  static const Pattern key_list(R"((?m)^gpgkey = (.+)$)");
  std::string settings = dnf({"config-manager", "--dump", repository}).output;  // dnf 4
  if (!contains_text(settings, "gpgcheck")) {
    settings = dnf({"--dump-repo-config=" + repository}).output;  // dnf 5
  }
  const auto is_signed = [&](const Strings& command) {
    const Captured rpm = capture({command, environment_});
    return rpm.succeeded() && trim(rpm.output).ends_with(" signatures OK");
  };
  if (is_off.found_in(settings) || is_signed({"rpmkeys", "--checksig", archive})) {
    return;
  }
  const TemporaryFolder keys(archive.parent_path());
  const std::string urls = replace_all(join(key_list.find_all(settings), " "), ",", " ");
  for (const std::string_view url : words(urls)) {
    download_file(std::string(url), keys.path() / "key", environment_, {},
                  dnf_connection(settings));
    capture({{"rpmkeys", "--dbpath", keys.path(), "--import", keys.path() / "key"}, environment_});
  }
  if (!is_signed({"rpmkeys", "--dbpath", keys.path(), "--checksig", archive})) {
    throw Error(
        format("{} is not signed by a key of the repository {}", archive.filename(), repository));
  }
}

Captured DnfSource::dnf(const Strings& arguments, const Heartbeat& heartbeat) const {
  const TemporaryFolder logs(folder());  // they have each URL, with any password
  // The plug-in `local` would copy downloads to a repository of the system's. libarchive cannot
  // read zchunk, and from Fedora 40 on file lists have to be asked for.
  Strings command = {"dnf",
                     "--quiet",
                     "--disableplugin=local",
                     "--setopt=zchunk=False",
                     "--setopt=optional_metadata_types=filelists",
                     format("--setopt=cachedir={}", folder() / "cache"),
                     format("--setopt=logdir={}", logs.path()),
                     "--setopt=*.skip_if_unavailable=True"};
  for (const std::string& id : repositories_.extra) {
    command.push_back(format("--setopt={}.enabled=1", id));
  }
  command.insert(command.end(), arguments.begin(), arguments.end());
  return capture({command, environment_}, heartbeat);
}

}  // namespace underpin
