#include "packages/conda.h"

#include "base/escape.h"
#include "base/pattern.h"
#include "base/platform.h"
#include "machine/package_manager.h"
#include "packages/unpack.h"
#include "system/download.h"
#include "system/hash.h"
#include "system/mapped_file.h"
#include "system/process.h"

namespace underpin {
namespace {

constexpr std::size_t most_release_series = 16;
constexpr std::uint64_t range_request_bytes = 262'144;

/// "4.1" for "4.1.6". A soname rarely changes within such a series.
std::string release_series(const std::string& version) {
  return version.substr(0, version.find('.', version.find('.') + 1));
}

/// The needed name, and those others of the importers' that come from the same package. They must
/// all come from one release: only Open MPI 4 has libmpi_cxx.so.40 beside libmpi.so.40.
Strings wanted_names(const Need& need) {
  const std::string package = provider_of(need).conda;
  Strings names = {need.name};
  for (const std::string& name : need.companions) {
    const Need companion{.name = name, .mpi_abi = need.mpi_abi, .cuda_major = need.cuda_major};
    if (provider_of(companion).conda == package) {
      names.push_back(name);
    }
  }
  return names;
}

/// Where a conda package keeps the public files of a kind, as shell patterns.
Strings conda_folders(Need::Kind kind) {
  switch (kind) {
    case Need::Kind::library:
    case Need::Kind::link_library:
      return {"lib"};
    case Need::Kind::header:
      return {"include", "include/eigen3"};
    case Need::Kind::pkg_config:
      return {"lib/pkgconfig", "share/pkgconfig"};
    case Need::Kind::cmake_package:
      return {"lib/*", "share/*"};
    case Need::Kind::python_module:
      return {"site-packages", "lib/python3*/site-packages"};
    case Need::Kind::perl_module:
    case Need::Kind::m4_file:
      return {};
    case Need::Kind::program:
      break;
  }
  return {"bin"};
}

/// An answer with just the folder and the name of the file among `paths` that meets the need.
std::optional<CondaAnswer> locate_in(const Strings& paths, const Need& need) {
  Strings names = need.file_names();
  if (need.kind == Need::Kind::python_module) {
    names = {names.front() + "/__init__.py", names.front() + ".py"};
  }
  for (const std::string& name : names) {
    for (const std::string& path : paths) {
      if (path.ends_with('/' + name)) {
        const std::string folder = path.substr(0, path.size() - name.size() - 1);
        if (matches_any(conda_folders(need.kind), folder) && !contains_text(folder, "..")) {
          return CondaAnswer{.folder = folder, .file_name = name};
        }
      }
    }
  }
  return std::nullopt;
}

/// "mpich==4.3.0=h1a8bee6_100" for mpich-4.3.0-h1a8bee6_100.conda.
std::string exact_specification(const Package& package) {
  const std::string build = package.file_name.substr(package.file_name.rfind('-') + 1);
  return format("{}=={}={}", package.name, package.version,
                replace_all(replace_all(build, ".conda", ""), ".tar.bz2", ""));
}

/// The command that installs what `answer` has found. A mirror is among the user's channels
/// already, and naming conda-forge would go past it.
std::string command_to_install(const CondaAnswer& answer, const Need& need,
                               const Environment& environment) {
  const Package& package = answer.closure.front();
  return conda_install_command(
      provider_of(need).conda_request(package.name + '=' + package.version), environment,
      answer.is_from_mirror);
}

}  // namespace

CondaSource::CondaSource(const Environment& environment, Progress progress)
    : environment_(helper_environment(environment)),
      progress_(std::move(progress)),
      state_(environment.cache_folder() / "conda") {}

std::optional<Offer> CondaSource::find(const Need& need) {
  const std::string name = provider_of(need).conda;
  if (name.empty()) {
    return std::nullopt;
  }
  const CondaAnswer answer = answer_to(need, Freshness::recent);
  if (answer.closure.empty()) {
    throw Error(format("{} is in none of conda-forge's {} {}", join(wanted_names(need), " with "),
                       name, join(answer.tried, ", ")));
  }
  const Package& package = answer.closure.front();
  return Offer{package, answer.closure, answer.folder,
               command_to_install(answer, need, environment_)};
}

Listings CondaSource::list(const Need& need, Freshness freshness) {
  const CondaAnswer answer =
      provider_of(need).conda.empty() ? CondaAnswer() : answer_to(need, freshness);
  if (answer.closure.empty()) {
    return {};
  }
  const Package& package = answer.closure.front();
  return {{std::string(origin_names.of(package.origin)), package.name, package.version,
           answer.folder / answer.file_name, Ground::known_package,
           command_to_install(answer, need, environment_)}};
}

/// A stored record has no URL. The solver shows where this machine's mirror has the file.
void CondaSource::locate(Packages& packages) {
  if (std::ranges::count(packages, "", &Package::url) == 0) {
    return;
  }
  Strings specifications;
  std::ranges::transform(packages, std::back_inserter(specifications), exact_specification);
  const Packages found = solve(specifications);
  for (Package& package : packages) {
    const auto same = std::ranges::find(found, package.name, &Package::name);
    if (same == found.end()) {
      throw Error(format("conda-forge no longer offers {}", package.file_name));
    }
    // One build may be published both as .conda and as .tar.bz2.
    package.url = replace_all(same->url, same->file_name, package.file_name);
  }
}

void CondaSource::download(const Package& package, const fs::path& folder,
                           const Heartbeat& heartbeat) {
  // The URL in an environment's record has no login.
  download_file(solver() == nullptr ? package.url : solver_->settings().with_login(package.url),
                folder / package.file_name, environment_, heartbeat, connection_to(package));
}

CondaAnswer CondaSource::answer_to(const Need& need, Freshness freshness) {
  const fs::path file = answer_file(need);
  int absent = 0;
  const std::optional<CondaAnswer> kept = CondaAnswer::parse(MappedFile(file, absent).bytes());
  if (kept && is_fresh_enough(file, freshness)) {
    return *kept;
  }
  if (freshness == Freshness::any) {
    throw Error(format("your cache has no answer from conda-forge about {}", need.label()));
  }
  try {
    CondaAnswer answer = ask(need);
    // A solver cannot always tell a release that is absent from one that it failed to hear of.
    if (!answer.closure.empty()) {
      make_folders(file.parent_path());
      write_file(file, answer.serialise());
    }
    return answer;
  } catch (const Error&) {
    if (!kept) {
      throw;
    }
    return *kept;
  }
}

CondaAnswer CondaSource::ask(const Need& need) {
  const Provider provider = provider_of(need);
  Strings tried;
  // Only a soname changes from release to release.
  while (tried.size() < (need.kind == Need::Kind::library ? most_release_series : 1)) {
    const Release* release = nullptr;
    try {
      release = &newest_release(
          provider, tried.empty() ? provider.conda_versions : format("<{}a0", tried.back()));
    } catch (const Unsolvable&) {
      if (tried.empty()) {
        throw;
      }
      break;  // there is no older release
    }
    const auto has = [&](const std::string& wanted) {
      return locate_in(release->paths, {need.kind, wanted}).has_value();
    };
    if (auto answer = locate_in(release->paths, need);
        answer && std::ranges::all_of(wanted_names(need), has)) {
      answer->closure = release->closure;
      answer->is_from_mirror = solver_->settings().channel().is_mirror();
      return *answer;
    }
    tried.push_back(release_series(release->closure.front().version));
  }
  return {.tried = tried};
}

const CondaSource::Release& CondaSource::newest_release(const Provider& provider,
                                                        const std::string& versions) {
  const Strings request = provider.conda_request(provider.conda + versions);
  if (!releases_.contains(request)) {
    if (const auto tool = find_conda_tool(environment_)) {
      progress_(format("asking conda-forge for {} through {}", join(request, " with "),
                       tool->filename()));
    }
    Packages closure = solve(request);
    std::ranges::stable_partition(closure,
                                  [&](const Package& each) { return each.name == provider.conda; });
    releases_[request] = {closure, file_list(closure.front())};
  }
  return releases_.at(request);
}

/// A solver's answer depends on the machine's glibc, and machines may share a home folder. The
/// first line sets apart the answers of versions that read FETCH, which may lack packages.
fs::path CondaSource::answer_file(const Need& need) const {
  const Provider provider = provider_of(need);
  int absent = 0;
  const std::string question =
      format("LINK\n{}\n{}\n{}\n{}\n{}", need_kinds.of(need.kind), join(wanted_names(need), " "),
             join(provider.conda_request(provider.conda + provider.conda_versions), " "),
             host_processor, MappedFile("/etc/os-release", absent).bytes());
  return state_ / "answers" / (sha256(question) + ".json");
}

Packages CondaSource::solve(const Strings& specifications) {
  static const Pattern name_and_versions(R"(^\w[\w.+!<=>,*-]*$)");
  for (const std::string& specification : specifications) {
    if (!name_and_versions.found_in(specification)) {  // an option, a channel, a file or a URL
      throw Error(format("`{}` is not a package's name and version", specification));
    }
  }
  if (solver() == nullptr) {
    throw Error(
        format("conda-forge's {} should have it, but none of micromamba, mamba and conda is "
               "on PATH; micromamba is one file that installs without root, as described at "
               "https://mamba.readthedocs.io",
               join_first(specifications, 3)));
  }
  return solver_->solve(specifications);
}

/// Null if the machine has no such tool.
const CondaSolver* CondaSource::solver() {
  if (const auto tool = solver_ ? std::nullopt : find_conda_tool(environment_)) {
    solver_ = std::make_unique<CondaSolver>(*tool, environment_, state_);
  }
  return solver_.get();
}

Connection CondaSource::connection_to(const Package& package) const {
  return solver_ ? solver_->settings().connection_to(package.url) : Connection();
}

Strings CondaSource::file_list(const Package& package) const {
  std::string block;
  std::uint64_t block_start = 0;
  const auto read_at = [&](std::uint64_t offset) {
    if (offset < block_start || offset >= block_start + block.size()) {
      // A zip is read from its end, so a block near the end reaches back as far as it can.
      block_start = std::min(offset, package.size - std::min(package.size, range_request_bytes));
      block = download_range(package.url, block_start, range_request_bytes, environment_,
                             connection_to(package));
      block_start = block.size() == package.size ? 0 : block_start;
    }
    return std::string_view(block).substr(
        std::min<std::size_t>(offset - block_start, block.size()));
  };
  return conda_file_list({package.file_name, package.size, read_at});
}

std::string conda_install_command(const Strings& specifications, const Environment& environment,
                                  bool has_channel) {
  return format(
      "{} install {}{}",
      shell_quote(find_conda_tool(environment).value_or("micromamba").filename().native()),
      has_channel ? "" : "-c conda-forge ", shell_join(specifications));
}

}  // namespace underpin
