#include "diagnose/checks/missing_library.h"

#include "diagnose/importers.h"
#include "diagnose/supply.h"
#include "knowledge/mpi.h"
#include "knowledge/providers.h"
#include "machine/conda.h"
#include "machine/copies.h"
#include "machine/mpi_abi.h"
#include "packages/conda.h"
#include "supply/fitness.h"

namespace underpin {
namespace {

constexpr std::size_t most_files_named = 3;

/// Fills in `need` from the loader's verdict on each importer, and returns the files that name the
/// soname themselves. Those may be libraries that an importer brings in.
Paths describe_need(Need& need, Loader& loader) {
  Paths direct_users;
  for (const fs::path& importer : need.importers) {
    const Process process = load_importer(loader, importer, need.host).value();
    for (const Object& object : process.objects) {
      if (object.file && contains(object.file->needed(), need.name)) {
        append_once(direct_users, real_path(object.path));
      }
    }
    for (const std::string& soname : missing_sonames(process)) {
      if (soname != need.name) {
        append_once(need.companions, soname);
      }
    }
  }
  return direct_users;
}

std::string list_of(const Paths& files) {
  Strings names;
  for (const fs::path& file : files) {
    names.push_back(short_path(file));
  }
  return join_first(names, most_files_named);
}

/// The one ABI that all of `users` were built for; nothing if they disagree or do not show it.
std::optional<MpiLibrary> settle_mpi_abi(Finding& finding, const std::vector<MpiLibrary>& meanings,
                                         const Paths& users) {
  if (meanings.size() == 1) {
    finding.observe(format("{} is from {}", finding.subject, meanings.front().releases));
    return meanings.front();
  }
  std::map<std::string, std::string> reasons;
  for (const fs::path& user : users) {
    if (const MpiAbi abi = mpi_abi_wanted_by(ElfFile(user)); !abi.name.empty()) {
      reasons.emplace(abi.name, abi.reason);
    }
  }
  for (const MpiLibrary& meaning : meanings) {
    if (reasons.size() == 1 && reasons.contains(meaning.abi)) {
      finding.observe(format("{}, so it wants the {} ABI: {}", reasons[meaning.abi], meaning.abi,
                             meaning.releases));
      return meaning;
    }
  }
  finding.observe(format("{} and {} both use this soname, with different ABIs, and {}",
                         meanings.front().abi, meanings.back().abi,
                         reasons.empty() ? "no file shows which is wanted"
                                         : "the files that need it do not want the same"));
  return std::nullopt;
}

void report_other_versions(Finding& finding, const Failure& failure) {
  const std::vector<Copy> others = find_other_versions(
      finding.subject, likely_folders(Need::Kind::library, failure.user_environment));
  if (others.empty()) {
    return;
  }
  const Copy& other = others.front();
  if (other.file_name.starts_with(finding.subject + '.')) {
    finding.observe(format("{} is here, but nothing beside it is called {}",
                           short_path(other.path()), finding.subject));
    return;
  }
  const auto meanings = mpi_meanings(other.file_name);
  finding.observe(format("on this machine: {}{}, which is another ABI", short_path(other.path()),
                         meanings.size() == 1 ? format(" ({})", meanings.front().abi) : ""));
  finding.avoid.push_back(format("do not link {} to {}: it may load, and then crash or miscompute",
                                 finding.subject, other.file_name));
}

/// A library that has only lost the link for its soname is the right one, and no package is. False
/// if there is none that fits.
bool offer_soname_link(Finding& finding, const Need& need, const Paths& users,
                       const Failure& failure) {
  const Paths folders = likely_folders(Need::Kind::library, failure.user_environment);
  std::vector<Copy> copies = find_other_versions(need.name, folders);
  // A copy that has its name is more likely the one meant, unless this one lies with its user.
  if (!find_copies(need, folders).empty()) {
    std::erase_if(copies, [&](const Copy& copy) {
      return std::ranges::count(users, real_path(copy.folder), &fs::path::parent_path) == 0;
    });
  }
  for (const Copy& copy : copies) {
    Environment with_copy = failure.environment;
    with_copy.append_path("LD_PRELOAD", copy.path());
    if (is_file(copy.folder / need.name) || ElfFile(copy.path()).soname() != need.name ||
        objection_to(copy, need, with_copy)) {
      continue;
    }
    finding.observe(
        format("{} has this soname, but the loader goes by file names", short_path(copy.path())));
    finding.remedies.push_back(use_copy_as(copy, need.name, need, failure));
    finding.remedies.push_back(
        {"for good, give it the link that ldconfig would",
         shell_join({"ln", "-sf", "--", copy.file_name, copy.folder / need.name})});
    finding.avoid.emplace_back("do not take it from another source: that may be an older release");
    return true;
  }
  return false;
}

/// What a conda environment lacks has to come from conda, in the release that its records name.
void follow_conda_records(Finding& finding, Need& need, const Paths& users,
                          const Failure& failure) {
  for (const fs::path& user : users) {
    if (const auto wanted = conda_requirement_for(need.name, user)) {
      const std::string specification = wanted->name + wanted->versions;
      finding.observe(
          format("this environment's {} requires {}", wanted->required_by, specification));
      need.conda_package = wanted->name;
      need.conda_versions = wanted->versions;
      finding.remedies.push_back(
          {"for good, put that back into the environment",
           conda_install_command(specification, failure.user_environment) + ' ' +
               shell_join({"--force-reinstall", "--prefix", wanted->prefix})});
      return;
    }
  }
}

bool mentions_mpiexec(const Failure& failure) {
  return std::ranges::any_of(failure.words(), [](const std::string& word) {
    return word == "mpiexec" || word == "mpirun";
  });
}

/// False if it cannot be told which MPI would be right, so that none must be offered.
bool describe_mpi_need(Finding& finding, Need& need, const Paths& users, const Failure& failure) {
  const std::vector<MpiLibrary> meanings = mpi_meanings(need.name);
  if (meanings.empty()) {
    return true;
  }
  const std::optional<MpiLibrary> wanted = settle_mpi_abi(finding, meanings, users);
  if (!wanted) {
    finding.remedies.push_back(
        {"find out which MPI the program was built with, and put that one's libraries on "
         "LD_LIBRARY_PATH"});
    return false;
  }
  need.mpi_abi = wanted->abi;
  need.uses_mpiexec = mentions_mpiexec(failure);
  finding.remedies.push_back(
      {format("for good, install {}, or rebuild against an MPI that you have", wanted->releases)});
  finding.avoid.emplace_back(
      "do not start it with another MPI's mpiexec: each rank may run alone, with no error");
  return true;
}

}  // namespace

void check_missing_library(Finding& finding, const Clue& clue, const Failure& failure) {
  if (contains(clue.subject, '/')) {
    finding.summary = format("{} is opened by its path, and there is no such file", clue.subject);
    finding.remedies.push_back(
        {"no search path applies: build or install the file, or correct the path"});
    return;
  }
  Loader loader(failure.environment);
  const Importers importers = find_importers(clue, failure, loader);
  Need need{Need::Kind::library, clue.subject, importers.files, importers.host};
  const Paths users = describe_need(need, loader);
  if (!users.empty()) {
    finding.observe(format("needed by {}", list_of(users)));
  } else if (const auto found = loader.resolve(need.name, Architecture::native())) {
    finding.summary = format("{} was not found by the command", clue.subject);
    finding.observe(format("{} is on the search path here", found->path));
    finding.remedies.push_back(
        {"check whether the command changes LD_LIBRARY_PATH, or runs in a container or on another "
         "machine"});
    return;
  }
  if (!need.companions.empty()) {
    finding.observe(format("also missing: {}", join_first(need.companions, most_files_named)));
  }
  const bool can_be_supplied = describe_mpi_need(finding, need, users, failure);
  if (can_be_supplied && need.mpi_abi.empty() && !provider_of(need).is_advice_only() &&
      offer_soname_link(finding, need, users, failure)) {
    return;
  }
  report_other_versions(finding, failure);
  if (can_be_supplied) {
    if (need.mpi_abi.empty()) {
      follow_conda_records(finding, need, users, failure);
    }
    const std::vector<Remedy> lasting = std::exchange(finding.remedies, {});
    add_ways_to_supply(finding, need, failure);
    finding.remedies.insert(finding.remedies.end(), lasting.begin(), lasting.end());
  }
}

}  // namespace underpin
