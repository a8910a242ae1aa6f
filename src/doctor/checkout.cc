#include "doctor/checkout.h"

#include "base/pattern.h"
#include "machine/prober.h"

namespace underpin {
namespace {

using Profiles = std::vector<Profile>;

constexpr std::string_view own_profile = "underpin-profile.toml";

template <typename Predicate>
Profiles profiles_that(Profiles profiles, Predicate holds) {
  std::erase_if(profiles, std::not_fn(holds));
  return profiles;
}

std::string profile_labels(const Profiles& profiles) {
  Strings labels;
  for (const Profile& profile : profiles) {
    append_once(labels, profile.label());
  }
  std::ranges::sort(labels);
  return join(labels, ", ");
}

bool is_called(const Profile& profile, const std::string& name) {
  const std::string asked = replace_all(lower_case(name), " ", "");
  return replace_all(lower_case(profile.name), " ", "") == asked ||
         contains(profile.aliases, asked);
}

const Profile& current_of(const Profiles& releases) {
  const auto found = std::ranges::find_if(releases, &Profile::is_current);
  return found == releases.end() ? releases.front() : *found;
}

const Profile* release_for(const Profiles& releases, const std::string& version) {
  const auto found = std::ranges::find_if(releases, [&](const Profile& profile) {
    return (version + ".").starts_with(profile.version + ".");
  });
  return found == releases.end() ? nullptr : &*found;
}

/// From a file that states it, or from the name of the branch. Empty if neither shows it.
std::string version_of_checkout(const fs::path& folder) {
  static const Pattern stated(
      R"((?m)^(?:ref: refs/heads/(?:release/|[rv])|(?:__)?version(?:__)? = ["'])?(\d+(?:\.\d+)+))");
  for (const char* file : {"version.txt", "VERSION_NUMBER", "setup.py", ".git/HEAD"}) {
    const Strings found = stated.find_all(read_settings_file(folder / file));
    if (!found.empty() && !found.front().starts_with("0.0")) {
      return found.front();
    }
  }
  return "";
}

Finding caveat(std::string summary) {
  return {.severity = Severity::note, .summary = std::move(summary)};
}

/// Another release's limits on versions can warn, and cannot fail the machine.
Profile loosened(Profile profile) {
  for (Prerequisite& need : profile.needs) {
    if (!need.version.is_open()) {
      need.tested = std::exchange(need.version, {});
    }
  }
  return profile;
}

std::optional<ProjectTarget> recognise_checkout(const fs::path& folder, const Profiles& known) {
  if (is_file(folder / own_profile)) {
    return ProjectTarget{read_profile(folder / own_profile), folder};
  }
  const Profiles releases = profiles_that(known, [&](const Profile& profile) {
    return !profile.markers.empty() &&
           std::ranges::all_of(profile.markers, [&](const auto& marker) {
             return is_file(folder / marker) || is_folder(folder / marker);
           });
  });
  if (releases.empty()) {
    return std::nullopt;
  }
  const std::string version = version_of_checkout(folder);
  const Profile& current = current_of(releases);
  if (const Profile* exact = release_for(releases, version); exact != nullptr) {
    return ProjectTarget{*exact, folder};
  }
  if (current.version.empty() || (version.empty() && releases.size() == 1)) {
    return ProjectTarget{current, folder};
  }
  return ProjectTarget{loosened(current),
                       folder,
                       {caveat(format("the checkout is of {} and the profile is for {}, so wrong "
                                      "versions are only warnings; the profiles are {}",
                                      version.empty() ? "an unknown release" : version,
                                      current.version, profile_labels(releases)))}};
}

}  // namespace

ProjectTarget find_project_target(const std::string& argument, const Environment& environment) {
  if (lower_case(argument).ends_with(".toml") && !is_folder(argument)) {
    return {read_profile(argument)};
  }
  const Profiles known = known_profiles(environment);
  if (auto target = is_folder(argument) ? recognise_checkout(argument, known) : std::nullopt) {
    return *target;
  }
  const auto releases_of = [&](const std::string& name) {
    return profiles_that(known, [&](const Profile& profile) { return is_called(profile, name); });
  };
  Profiles releases = releases_of(argument);
  std::string version = "current";
  static const Pattern versioned(
      R"((?i)^(?P<name>.+?)(?:@[vr]?(?P<version>.*)|(?:==?|[ :-])[vr]?(?P<version__1>\d[\d.]*))$)");
  if (auto groups = versioned.match(argument); groups && releases.empty() && !is_folder(argument)) {
    releases = releases_of((*groups)["name"]);
    version = (*groups)["version"];
  }
  if (releases.empty() && is_folder(argument)) {
    return {
        {.name = argument, .title = real_path(argument).filename()},
        argument,
        {caveat(format("no profile fits {} and it has no {}, so only its submodules are checked",
                       argument, own_profile))}};
  }
  if (releases.empty()) {
    throw Error(format("`{}` is neither a folder nor a known project; the known projects are {}",
                       argument, profile_labels(known)));
  }
  if (version == "current" || version == "latest") {
    return {current_of(releases)};
  }
  if (const Profile* exact = release_for(releases, version); exact != nullptr) {
    return {*exact};
  }
  throw Error(
      format("there is no profile for {}; there is {}", argument, profile_labels(releases)));
}

}  // namespace underpin
