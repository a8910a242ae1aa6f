#include "provides/package_search.h"

#include "base/escape.h"
#include "knowledge/mpi.h"
#include "knowledge/providers.h"
#include "machine/package_manager.h"
#include "packages/conda.h"
#include "packages/sources.h"
#include "supply/install_command.h"

namespace underpin {
namespace {

bool has_evidence(const Listing& listing) { return listing.ground != Ground::name_only; }

Listing pypi_listing(const std::string& requirement) {
  return {.source = "pypi",
          .name = requirement.substr(0, requirement.find_first_of("<=>")),
          .install_command = shell_join({"python3", "-m", "pip", "install", requirement})};
}

/// The need under each ABI that it may mean.
std::vector<Need> under_each_abi(const Need& need) {
  std::vector<Need> needs;
  for (const MpiLibrary& library :
       need.mpi_abi.empty() ? mpi_meanings(need.name) : std::vector<MpiLibrary>()) {
    needs.push_back(need);
    needs.back().mpi_abi = library.abi;
  }
  return needs.empty() ? std::vector{need} : needs;
}

/// No file list shows an MPI's ABI, but a package is named after its implementation.
void tell_abis_apart(Listings& listings, const Need& need) {
  if (mpi_meanings(need.name).size() < 2) {
    return;
  }
  const auto abi_of = [](const Listing& listing) -> std::string_view {
    const std::string name = lower_case(listing.name);
    if (contains_text(name, "openmpi")) {
      return open_mpi_abi;
    }
    return contains_text(name, "pich") || contains_text(name, "intel") ? mpich_abi : "";
  };
  for (Listing& listing : listings) {
    if (!need.mpi_abi.empty() && abi_of(listing) != need.mpi_abi) {
      listing.ground = Ground::name_only;
    } else if (!abi_of(listing).empty()) {
      listing.remark = format("it has the {} ABI", abi_of(listing));
    }
  }
}

/// "1.2.13" for "1:1.2.13.dfsg-1". Ubuntu's "14-20240412" is a snapshot just before GCC 14.1.
std::string upstream_version(const std::string& version) {
  std::string plain = version.substr(version.find(':') + 1);
  plain = plain.substr(0, plain.find_first_not_of("0123456789."));
  return contains(plain, '.') ? plain : plain + ".1.0";
}

}  // namespace

PackageSearch::PackageSearch(Environment environment, Freshness freshness, Progress progress)
    : environment_(std::move(environment)),
      freshness_(freshness),
      sources_(environment_, std::move(progress)) {}

Listings PackageSearch::packages_for(const Meaning& meaning) {
  Listings listings = from_distribution(meaning.need);
  for (const Need& need : under_each_abi(meaning.need)) {
    std::ranges::copy(from_conda_forge(need), std::back_inserter(listings));
  }
  for (const Upstream& upstream : meaning.upstream) {
    std::ranges::transform(upstream.pip, std::back_inserter(listings), pypi_listing);
  }
  tell_abis_apart(listings, meaning.need);
  if (!meaning.tag.empty()) {
    keep_those_with_tag(listings, meaning);
  }
  return listings;
}

std::optional<Listings> PackageSearch::ask(Origin origin, const Need& need) {
  if (contains(silent_, origin)) {
    return std::nullopt;
  }
  try {
    PackageSource& source = sources_.of(origin);
    Listings listings = source.list(need, freshness_);
    if (const std::string blind_spot = source.blind_spot(need);
        !blind_spot.empty() && std::ranges::none_of(listings, has_evidence)) {
      append_once(notes_, blind_spot);
    }
    return listings;
  } catch (const Error& failure) {
    append_once(notes_, std::string(failure.what()));
    if (freshness_ != Freshness::any) {
      silent_.push_back(origin);  // it would only make the user wait again
    }
    return std::nullopt;
  }
}

Listings PackageSearch::from_distribution(const Need& need) {
  const std::optional<Origin> origin = sources_.distribution_origin();
  if (!origin) {
    if (const auto search = search_packages_for(need.file_names().front(), environment_);
        search && notes_.empty()) {
      notes_.push_back(
          format("underpin cannot ask this machine's package manager; try `{}`", search->command));
    }
    return {};
  }
  Listings listings = ask(*origin, need).value_or(Listings());
  for (Listing& listing : listings) {
    if (need.kind == Need::Kind::python_module) {
      listing.remark = "only the distribution's own Python sees it";
    } else if (listing.ground == Ground::side_folder && listing.remark.empty()) {
      listing.remark = "you may have to pass its folder to your tools";
    }
  }
  // An index lacks the links that a package makes as it is installed, such as mpicc.
  const PackageManager manager = PackageManager::find(environment_);
  const Strings known = manager.known_packages(need.name);
  if (!known.empty() && std::ranges::none_of(listings, has_evidence) &&
      need.kind != Need::Kind::python_module) {
    listings.push_back(
        {.source = manager.names,
         .name = known.front(),
         .install_command = format("sudo {} {}", manager.install, shell_join(known))});
  }
  return listings;
}

Listings PackageSearch::from_conda_forge(const Need& need) {
  const Provider lead = provider_of(need);
  if (lead.conda.empty()) {
    return {};
  }
  return ask(Origin::conda_forge, need)
      .value_or(
          Listings{{.source = std::string(origin_names.of(Origin::conda_forge)),
                    .name = lead.conda,
                    .install_command = conda_install_command(
                        lead.conda_request(lead.conda + lead.conda_versions), environment_)}});
}

/// A file list shows the library, and only the package's version shows the tag.
void PackageSearch::keep_those_with_tag(Listings& listings, const Meaning& meaning) {
  const std::string first = meaning.upstream.empty() ? "" : meaning.upstream.front().first;
  std::erase_if(listings, [&](const Listing& listing) {
    if (!has_evidence(listing) || listing.ground == Ground::side_folder) {
      return true;
    }
    const bool is_too_old =
        !listing.version.empty() && version_less(upstream_version(listing.version), first);
    if (is_too_old) {
      append_once(notes_, format("{} {} from {} is too old", listing.name, listing.version,
                                 listing.source));
    }
    return is_too_old;
  });
  for (Listing& listing : listings) {
    if (first.empty() || listing.version.empty()) {
      listing.ground = Ground::unchecked;
      listing.remark = first.empty() ? "it is not known whether it is new enough"
                                     : format("it has to be {} or later", first);
    }
  }
}

}  // namespace underpin
