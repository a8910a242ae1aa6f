#include "supply/package_choice.h"

#include "base/error.h"

namespace underpin {
namespace {

/// A library of another release, or one that has to replace the machine's, is no extension of it.
std::optional<MatchedNeed> match_need(const Need& need, Distribution& distribution) {
  const std::optional<PackageMatch> match =
      need.replaces || !need.conda_package.empty() ? std::nullopt : distribution.match(need);
  return match && (match->package.is_default || need.kind != Need::Kind::library)
             ? std::optional(MatchedNeed{need, *match})
             : std::nullopt;
}

/// Empty unless a package has the request's own file.
std::vector<MatchedNeed> match_request(const UnpackPackage& request, Distribution& distribution) {
  std::optional<MatchedNeed> own = match_need(request.need, distribution);
  for (const Need& other : request.alternatives) {
    own = own ? own : match_need(other, distribution);
  }
  if (!own) {
    return {};
  }
  std::vector<MatchedNeed> needs = {*own};
  for (const Need& companion : request.companions) {
    if (const auto matched = match_need(companion, distribution)) {
      needs.push_back(*matched);
    }
  }
  return needs;
}

PackageChoice solve_needs(const std::vector<MatchedNeed>& needs, const Packages& earlier,
                          Distribution& distribution) {
  PackageChoice choice{needs};
  for (const MatchedNeed& matched : needs) {
    append_once(choice.wanted, matched.match.package);
  }
  if (earlier.empty()) {
    choice.closure = distribution.solve(choice.wanted);
    return choice;
  }
  PackageBuilds all = choice.wanted;
  for (const Package& package : earlier) {
    if (std::ranges::count(all, package.name, &PackageBuild::name) == 0) {
      all.push_back({package.name});
    }
  }
  // A layer lists what it needs itself, so that it stays whole when an earlier one is undone.
  const std::vector<Packages> closures = distribution.solve_each({choice.wanted, all});
  const Packages& alone = closures.front();
  choice.closure = closures.back();
  std::erase_if(choice.closure, [&](const Package& package) {
    return std::ranges::count(earlier, package.sha256, &Package::sha256) > 0 &&
           std::ranges::count(alone, package.name, &Package::name) == 0;
  });
  return choice;
}

}  // namespace

std::optional<PackageChoice> choose_packages(const std::vector<UnpackPackage>& requests,
                                             const Packages& earlier, Distribution& distribution) {
  std::vector<MatchedNeed> needs;
  for (const UnpackPackage& request : requests) {
    std::ranges::copy(match_request(request, distribution), std::back_inserter(needs));
    if (needs.empty()) {
      return std::nullopt;
    }
  }
  try {
    return solve_needs(needs, earlier, distribution);
  } catch (const Error&) {
    if (needs.size() == 1) {
      throw;
    }
    return solve_needs({needs.front()}, earlier, distribution);
  }
}

}  // namespace underpin
