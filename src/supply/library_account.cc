// The account of a soname that the loader does not find, for `why`, `explain` and `fix` alike.

#include "base/escape.h"
#include "knowledge/mpi.h"
#include "knowledge/providers.h"
#include "machine/conda.h"
#include "machine/library_identity.h"
#include "machine/mpi_abi.h"
#include "packages/conda.h"
#include "supply/cuda_release.h"
#include "supply/fitness.h"
#include "supply/supplier.h"

namespace underpin {
namespace {

constexpr std::size_t most_sonames_named = 3;

/// Fills in `need` from the loader's verdict on each importer, and returns the files that name the
/// soname themselves. Those may be libraries that an importer brings in.
Paths describe_need(Need& need, Loader& loader) {
  Paths direct_users;
  for (const fs::path& importer : need.importers) {
    const Process process = load_importer(loader, importer, need.host).value_or(Process());
    for (const Object& object : process.objects) {
      if (object.file && contains(object.file->needed(), need.name)) {
        append_once(direct_users, loader.root().real_path(object.path));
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

/// The one ABI that all of `users` were built for; nothing if they disagree or do not show it.
std::optional<MpiLibrary> settle_mpi_abi(Finding& finding, const std::string& soname,
                                         const std::vector<MpiLibrary>& meanings,
                                         const Paths& users, const Root& root) {
  if (meanings.size() == 1) {
    finding.observe(format("{} is from {}", soname, meanings.front().releases));
    return meanings.front();
  }
  std::map<std::string, std::string> reasons;
  for (const fs::path& user : users) {
    if (const MpiAbi abi = mpi_abi_wanted_by(ElfFile(root.outside(user))); !abi.name.empty()) {
      reasons.emplace(abi.name, abi.reason);
    }
  }
  for (const MpiLibrary& meaning : meanings) {
    if (reasons.size() == 1 && reasons.contains(meaning.abi)) {
      finding.observe(format("{}, so it needs the {} ABI: {}", reasons[meaning.abi], meaning.abi,
                             meaning.releases));
      return meaning;
    }
  }
  finding.observe(format("{} and {} both use this soname, with different ABIs, and {}",
                         meanings.front().abi, meanings.back().abi,
                         reasons.empty() ? "no file shows which one is needed"
                                         : "the files that use it need different ones"));
  return std::nullopt;
}

/// What a conda environment lacks has to come from conda, in the release that its records name.
void follow_conda_records(Finding& finding, Need& need, const Paths& users,
                          const Environment& environment) {
  for (const fs::path& user : users) {
    if (const auto wanted = conda_requirement_for(need.name, user)) {
      const std::string specification = wanted->name + wanted->versions;
      finding.observe(
          format("this environment's {} requires {}", wanted->required_by, specification));
      need.conda_package = wanted->name;
      need.conda_versions = wanted->versions;
      finding.remedies.push_back(
          {"to fix this permanently, install that package in the environment again",
           conda_install_command({specification}, environment) + ' ' +
               shell_join({"--force-reinstall", "--prefix", wanted->prefix})});
      return;
    }
  }
}

/// False if it cannot be told which MPI would be right, so that none must be offered.
bool describe_mpi_need(Finding& finding, Need& need, const Paths& users, const Root& root) {
  const std::vector<MpiLibrary> meanings = mpi_meanings(need.name);
  if (meanings.empty()) {
    return true;
  }
  const std::optional<MpiLibrary> wanted =
      settle_mpi_abi(finding, need.name, meanings, users, root);
  if (!wanted) {
    finding.remedies.push_back(
        {format("find out which MPI the program was built with, and put that MPI's libraries on "
                "LD_LIBRARY_PATH: it is {} if `nm -D` shows ompi_ symbols in the file that calls "
                "MPI, and otherwise {}",
                meanings.front().releases, meanings.back().releases)});
    return false;
  }
  need.mpi_abi = wanted->abi;
  finding.remedies.push_back(
      {format("to fix this permanently, install {}, or rebuild against an MPI that you have",
              wanted->releases)});
  finding.avoid.emplace_back(
      "do not start it with another MPI's mpiexec: each rank may run alone, with no error");
  return true;
}

}  // namespace

Copies Supplier::offer_library(Finding& finding, Need need, const Remark& remark) {
  Loader loader(environment_, root_);
  const Paths users = describe_need(need, loader);
  if (root_.is_this_machine()) {
    need = with_cuda_of_users(std::move(need), users);
  }
  if (!need.companions.empty()) {
    finding.observe(format("also missing: {}", join_first(need.companions, most_sonames_named)));
  }
  if (!describe_mpi_need(finding, need, users, root_)) {
    report_other_versions(finding, need);
    return {};
  }
  if (need.mpi_abi.empty()) {
    if (!provider_of(need).is_advice_only() && offer_soname_link(finding, need, users)) {
      return {};
    }
    follow_conda_records(finding, need, root_.is_this_machine() ? users : Paths(), user_variables_);
  }
  const std::vector<Remedy> lasting = std::exchange(finding.remedies, {});
  Copies fitting = offer(finding, need, remark);
  finding.remedies.insert(finding.remedies.end(), lasting.begin(), lasting.end());
  if (fitting.empty()) {
    report_other_versions(finding, need);
  }
  return fitting;
}

/// A library that has only lost the link for its soname is the right one, and no package is. False
/// if there is none that fits.
bool Supplier::offer_soname_link(Finding& finding, const Need& need, const Paths& users) {
  Copies copies = copies_.other_versions(need);
  // A copy that has its name is more likely the one meant, unless this one lies with its user.
  if (!copies_.find(need).empty()) {
    std::erase_if(copies, [&](const Copy& copy) {
      return std::ranges::count(users, root_.real_path(copy.folder), &fs::path::parent_path) == 0;
    });
  }
  for (const Copy& copy : copies) {
    if (root_.is_file(copy.folder / need.name) ||
        ElfFile(root_.outside(copy.path())).soname() != need.name ||
        objection_to_using(copy, need, environment_, root_)) {
      continue;
    }
    finding.observe(
        format("{} has this soname, but the loader searches by file name", shown(copy.path())));
    if (!fix_command_.empty()) {
      finding.remedies.push_back(use_copy_as(copy, need.name, need));
    }
    finding.remedies.push_back(
        {"to fix this permanently, create the link that ldconfig would create",
         shell_join({"ln", "-sf", "--", copy.file_name, copy.folder / need.name})});
    finding.avoid.emplace_back(
        "do not install it from another source: that may be an older release");
    return true;
  }
  return false;
}

void Supplier::report_other_versions(Finding& finding, const Need& need) {
  for (const Copy& other : copies_.other_versions(need)) {
    const std::string soname(ElfFile(root_.outside(other.path())).soname());
    if (is_another_abi(soname.empty() ? other.file_name : soname, need.name)) {
      const auto meanings = mpi_meanings(soname);
      finding.observe(format("{}{} is here, which has a different ABI", shown(other.path()),
                             meanings.size() == 1 ? format(" ({})", meanings.front().abi) : ""));
      finding.avoid.push_back(
          format("do not link {} to {}: it may load, and then crash or give wrong results",
                 need.name, other.file_name));
      return;
    }
  }
}

}  // namespace underpin
