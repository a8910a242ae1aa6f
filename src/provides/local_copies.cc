#include "provides/local_copies.h"

#include "base/escape.h"
#include "base/platform.h"
#include "knowledge/mpi.h"
#include "loader/loader.h"
#include "machine/conda.h"
#include "machine/mpi_abi.h"
#include "provides/copy_version.h"
#include "python/site.h"
#include "supply/fitness.h"

namespace underpin {
namespace {

constexpr std::size_t most_local_copies = 200;

Paths python_search_path(const Environment& environment) {
  try {
    return PythonInstallation::find("", environment, Root()).search_path;
  } catch (const Error&) {  // none, or a wrapper script
    return {};
  }
}

Paths folder_that_the_loader_takes(const Need& need, const Environment& environment) {
  Loader loader(environment);
  try {
    for (const Process& process :
         need.importers.empty() ? std::vector<Process>() : load_users_of({}, need, loader)) {
      if (const auto object = process.find(need.name)) {
        return {fs::path(process.objects[*object].path).parent_path()};
      }
    }
    const auto found = loader.resolve(need.name, Architecture::native());
    return found ? Paths{fs::path(found->path).parent_path()} : Paths();
  } catch (const NotModelled&) {
    return {};
  }
}

Paths folders_in_use(const Need& need, const Environment& environment) {
  if (need.kind == Need::Kind::library) {
    return folder_that_the_loader_takes(need, environment);
  }
  return need.kind == Need::Kind::python_module ? python_search_path(environment)
                                                : searched_folders(need.kind, environment);
}

/// A module that names the very folder is a better answer than one that names something beside it.
const Loadable* loadable_with(const Copy& copy, Loadable::Kind kind, const Places& places) {
  const Loadable* best = nullptr;
  std::size_t best_depth = 0;
  for (const Loadable& loadable : places.loadables()) {
    for (const fs::path& folder :
         loadable.kind == kind ? prefixes_around(loadable.folders) : Paths()) {
      const bool is_shared =
          folder == "/" || folder == "/usr" || folder == "/usr/local" || folder == "/opt";
      if (!is_shared && folder.native().size() > best_depth && is_within(copy.folder, folder)) {
        best = &loadable;
        best_depth = folder.native().size();
      }
    }
  }
  return best;
}

/// Says to what the copy belongs, and how that is put to use.
void describe_place(LocalCopy& local, const Copy& copy, const Places& places) {
  Strings parts;
  if (const auto site = site_folder_above(copy.folder); site && *site != copy.folder) {
    parts.push_back(format("wheel {}", *copy.folder.lexically_relative(*site).begin()));
  }
  for (fs::path above = copy.folder; above.has_relative_path(); above = above.parent_path()) {
    const bool is_condas = is_conda_prefix(above);
    if (is_condas || is_file(above / "pyvenv.cfg")) {
      parts.push_back(
          format("{} environment {}", is_condas ? "conda" : "virtual", above.filename()));
      break;
    }
  }
  for (const Loadable::Kind kind : {Loadable::Kind::spack, Loadable::Kind::module}) {
    if (const Loadable* loadable = loadable_with(copy, kind, places)) {
      parts.push_back(format("{} {}", kind == Loadable::Kind::module ? "module" : "Spack package",
                             loadable->name));
      local.command = loadable->load_command;
    }
  }
  local.place = join(parts, ", ");
}

std::string objection_to_copy(const Copy& copy, const Reading& reading, Environment environment) {
  if (!reading.tag.empty() && !ElfFile(copy.path()).versions().defines(reading.tag)) {
    return format("lacks {}", reading.tag);
  }
  environment.prepend_path(reading.need.search_variable(), copy.folder);
  try {
    return objection_to(copy, reading.need, environment).value_or("");
  } catch (const NotModelled& foreign) {
    return format("cannot be checked: {}", foreign.what());
  }
}

/// Empty where the folder holds more that would then hide other files, or is another Python's.
std::string command_to_search(const Copy& copy, const Need& need, bool must_come_first,
                              const Environment& environment) {
  const bool hides_nothing = need.kind == Need::Kind::pkg_config ||
                             need.kind == Need::Kind::cmake_package ||
                             (need.kind != Need::Kind::python_module &&
                              entries_to_expose(copy, need, environment).empty());
  if (!hides_nothing) {
    return "";
  }
  return (must_come_first ? shell_prepend : shell_append)(need.search_variable(),
                                                          copy.folder.native());
}

}  // namespace

std::vector<LocalCopy> local_copies(const Reading& reading, CopySearch& search,
                                    const Environment& environment) {
  const Need& need = reading.need;
  const Paths searched = folders_in_use(need, environment);
  const std::vector<Copy> in_use = find_copies(need, searched);
  const bool has_two_abis = need.mpi_abi.empty() && mpi_meanings(need.name).size() > 1;
  std::vector<LocalCopy> found;
  Paths seen;
  for (const Copy& copy : search.find(need, searched)) {
    // A program may act by its name, and a virtual environment's Python is a link.
    const fs::path identity =
        need.kind == Need::Kind::program ? copy.path() : real_path(copy.path());
    if (found.size() > most_local_copies || contains(seen, identity)) {
      continue;
    }
    seen.push_back(identity);
    LocalCopy local{.path = copy.path(),
                    .version = version_of_copy(copy, reading),
                    .is_in_use = !in_use.empty() && found.empty(),
                    .objection = objection_to_copy(copy, reading, environment)};
    describe_place(local, copy, search.places());
    if (const std::string abi = has_two_abis ? mpi_abi_of(ElfFile(copy.path())) : "";
        !abi.empty()) {
      local.place += format("{}{} ABI", local.place.empty() ? "" : ", ", abi);
    }
    if (local.is_in_use || !local.objection.empty()) {
      local.command.clear();
    } else if (local.command.empty()) {
      local.command = command_to_search(copy, need, !in_use.empty(), environment);
    }
    found.push_back(std::move(local));
  }
  return found;
}

}  // namespace underpin
