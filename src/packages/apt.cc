#include "packages/apt.h"

#include "base/escape.h"
#include "knowledge/mpi.h"
#include "system/parallel.h"

namespace underpin {
namespace {

std::string apt_install_command(const PackageBuilds& packages) {
  Strings names;
  for (const PackageBuild& package : packages) {
    names.push_back(package.is_default ? package.name
                                       : format("{}={}", package.name, package.version));
  }
  return sudo_apt_install(shell_join(names));
}

/// Whether the release has the library under a later soname. Only that is worth the download of
/// another index, and not for an MPI, which looks for its plug-ins under /usr.
bool is_retired(const Need& need, const FileIndex& index) {
  const std::size_t version = need.name.find_first_of("0123456789", need.name.find_first_of("-."));
  if (need.kind != Need::Kind::library || version == std::string::npos ||
      !mpi_meanings(need.name).empty()) {
    return false;
  }
  return std::ranges::any_of(
      index.names_starting(need.name.substr(0, version)), [&](const auto& name) {
        return version_less(need.name, name) && !name.starts_with(need.name + '.');
      });
}

}  // namespace

AptSource::AptSource(Environment environment, Progress progress)
    : environment_(std::move(environment)),
      progress_(std::move(progress)),
      own_(environment_, progress_) {}

std::optional<PackageMatch> AptSource::match(const Need& need) {
  return environment_.find_program("apt-get") ? best_package(own_.index_for_repair(), need)
                                              : std::nullopt;
}

Packages AptSource::solve(const PackageBuilds& packages) { return solve_each({packages}).front(); }

std::vector<Packages> AptSource::solve_each(const std::vector<PackageBuilds>& requests) {
  std::vector<Packages> closures =
      map_in_parallel(requests, [this](const PackageBuilds& each) { return own_.solve(each); });
  for (const Package& package : closures | std::views::join) {
    state_by_file_name_[package.file_name] = &own_;
  }
  return closures;
}

std::string AptSource::install_command(const PackageBuilds& packages) const {
  return apt_install_command(packages);
}

std::optional<Offer> AptSource::find(const Need& need) {
  if (!environment_.find_program("apt-get")) {
    return std::nullopt;
  }
  AptState& state = state_with(need, &AptState::index_for_repair);
  const std::optional<PackageMatch> match = best_package(*state.loaded(), need);
  if (!match) {
    return std::nullopt;
  }
  const Packages closure = state.solve({match->package});
  const auto wanted = std::ranges::find(closure, match->package.name, &Package::name);
  if (wanted == closure.end()) {
    throw Error(format("{} has it, but apt-get cannot download that package", match->package.name));
  }
  for (const Package& package : closure) {
    state_by_file_name_[package.file_name] = &state;
  }
  return Offer{*wanted, closure, match->folder,
               &state == &own_ ? apt_install_command({match->package}) : "", state.release_title()};
}

Listings AptSource::list(const Need& need, Freshness freshness) {
  const AptState& state =
      state_with(need, [&](AptState& each) -> const FileIndex& { return each.index(freshness); });
  Listings listings;
  for (const PackageMatch& match : rank_packages(*state.loaded(), need)) {
    Listing listing = listing_of(match, Origin::apt, apt_install_command({match.package}));
    if (&state != &own_) {
      listing.install_command.clear();
      listing.remark =
          format("it is from {}: do not install it here; `underpin fix` unpacks it for one project",
                 state.release_title());
    }
    listings.push_back(std::move(listing));
  }
  return listings;
}

std::string AptSource::remark_on_no_offer(const Need& need) const {
  if (own_.loaded() == nullptr) {
    return "underpin supports the package managers apt and dnf, but this machine has neither";
  }
  return join_remarks({remark_on_namesakes(*own_.loaded(), need), blind_spot(need)});
}

std::string AptSource::blind_spot(const Need& /*need*/) const {
  return join_remarks({own_.gap(), earlier_failure_});
}

void AptSource::locate(Packages& packages) {
  for (const Package& package : packages) {
    if (!state_by_file_name_.contains(package.file_name)) {
      AptState& state = state_with(package);
      state_by_file_name_[package.file_name] = &state;
    }
  }
}

void AptSource::download(const Package& package, const fs::path& folder,
                         const Heartbeat& heartbeat) {
  state_by_file_name_.at(package.file_name)->download(package, folder, heartbeat);
}

/// apt-get takes longer to start than to fetch most packages. An interruption loses at most this.
std::uint64_t AptSource::bytes_per_download() const { return 50'000'000; }

void AptSource::download_together(const Packages& packages, const fs::path& folder,
                                  const Heartbeat& heartbeat) {
  const AptState* state = state_by_file_name_.at(packages.front().file_name);
  Packages of_one_release = packages;
  std::erase_if(of_one_release, [&](const Package& package) {
    return state_by_file_name_.at(package.file_name) != state;
  });
  state->download_together(of_one_release, folder, heartbeat);
}

/// Its index is loaded. It is the machine's own unless only an earlier release has the file.
AptState& AptSource::state_with(const Need& need, const IndexOf& index_of) {
  const FileIndex& index = index_of(own_);
  if (!is_retired(need, index) || best_package(index, need)) {
    return own_;
  }
  for (AptState& state : earlier_states()) {
    try {
      if (best_package(index_of(state), need)) {
        return state;
      }
    } catch (const Error& gone) {  // mirrors drop old releases, and older ones before
      earlier_failure_ = gone.what();
      break;
    }
  }
  return own_;
}

AptState& AptSource::state_with(const Package& package) {
  const auto offers = [&](AptState& state) {
    state.index_for_repair();
    return state.offers(package);
  };
  if (offers(own_)) {
    return own_;
  }
  std::string why_not;
  try {
    if (const auto state = std::ranges::find_if(earlier_states(), offers);
        state != earlier_states().end()) {
      return *state;
    }
  } catch (const Error& gone) {
    why_not = format("; {}", gone.what());
  }
  throw Error(format("none of this machine's apt sources has {} {}{}", package.name,
                     package.version, why_not));
}

std::deque<AptState>& AptSource::earlier_states() {
  if (!earlier_) {
    earlier_.emplace();
    for (const EarlierRelease& release : earlier_releases(own_.machine_sources())) {
      earlier_->emplace_back(environment_, progress_, release);
    }
  }
  return *earlier_;
}

std::optional<FileIndex> known_apt_index(const Environment& environment) {
  try {
    return AptState(environment, {}).index(Freshness::any);
  } catch (const Error&) {  // no index, or no home for one
    return std::nullopt;
  }
}

std::optional<std::string> known_apt_install_command(const Need& need,
                                                     const Environment& environment) {
  const std::optional<FileIndex> index = known_apt_index(environment);
  const auto match = index ? best_package(*index, need) : std::nullopt;
  return match ? std::optional(apt_install_command({match->package})) : std::nullopt;
}

std::string sudo_apt_install(std::string_view packages) {
  const bool has_lists = !glob_under("/var/lib/apt/lists", "*_Packages*").empty();
  return format("{}sudo apt-get install {}", has_lists ? "" : "sudo apt-get update && ", packages);
}

}  // namespace underpin
