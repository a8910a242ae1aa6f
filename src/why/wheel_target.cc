// A wheel is unpacked into a temporary folder that appears at the wheel's own path. Symlinks to the
// installed packages lie beside its files, so that a RUNPATH into another wheel leads somewhere.

#include "python/metadata.h"
#include "system/archive.h"
#include "system/signals.h"
#include "why/collections.h"
#include "why/wheel_fit.h"

namespace underpin {
namespace {

constexpr std::uint64_t most_unpacked_bytes = 20'000'000'000;
constexpr std::size_t most_wheel_members = 500'000;
constexpr std::uint64_t most_metadata_bytes = 10'000'000;
constexpr std::uint64_t most_record_bytes = 100'000'000;

void unpack_wheel(const fs::path& wheel, const fs::path& folder) {
  ArchiveReader index(ByteSource::of_file(wheel), ArchiveReader::Format::zip);
  std::uint64_t bytes = 0;
  for (std::size_t members = 1; index.find("*"); ++members) {
    bytes += std::min(index.member_size(), most_unpacked_bytes + 1);
    if (bytes > most_unpacked_bytes || members > most_wheel_members) {
      throw Error(format("it unpacks to more than the limit of {} GB or {} files",
                         most_unpacked_bytes / 1'000'000'000, most_wheel_members));
    }
  }
  ArchiveReader(ByteSource::of_file(wheel), ArchiveReader::Format::zip).unpack_into(folder);
}

/// Links into `folder` what `installed` has and it has not. Wheels share folders, as NVIDIA's do.
void merge_installed(const fs::path& installed, const Root& root, const fs::path& folder,
                     const std::set<fs::path>& replaced) {
  for (const std::string& name : root.list_folder(installed)) {
    const bool is_shared = !Root().link_target(folder / name) && is_folder(folder / name);
    if (is_shared) {
      merge_installed(installed / name, root, folder / name, replaced);
    } else if (!name.ends_with("-info") && !replaced.contains(installed / name)) {
      make_symlink_unless_taken(folder / name, installed / name);
    }
  }
}

std::string project_of(const std::string& name) {
  return normal_project_name(name.substr(0, name.find('-')));
}

/// The files of an installed release, which pip removes before it installs another.
void add_recorded_paths(std::set<fs::path>& paths, const fs::path& info_folder, const Root& root) {
  const std::string record = root.read(info_folder / "RECORD", most_record_bytes).value_or("");
  for (const std::string_view line : split(record, "\n")) {
    paths.insert(info_folder.parent_path() / line.substr(0, line.find(',')));
  }
}

/// Links the installed packages into `folder`, and returns the names of their projects.
Strings link_installed_packages(const PythonHost* python, const Root& root, const fs::path& wheel,
                                const fs::path& folder) {
  Strings projects;
  for (const fs::path& site : python != nullptr ? python->installation.site_folders : Paths()) {
    std::set<fs::path> replaced;
    for (const std::string& name : root.list_folder(site)) {
      if (name.ends_with("-info")) {
        projects.push_back(project_of(name));
      }
      if (name.ends_with("-info") && project_of(name) == project_of(wheel.filename())) {
        add_recorded_paths(replaced, site / name, root);
      }
    }
    merge_installed(site, root, folder, replaced);
  }
  return projects;
}

/// Why a missing library may be no fault of the wheel: pip would first install one that has it, or
/// would move the wheel's files.
std::string why_missing_is_tolerated(const fs::path& folder, const Strings& installed) {
  Strings awaited;
  const Root unpacked(folder);
  for (const std::string& name : unpacked.list_folder("/")) {
    if (name.ends_with(".data") && !libraries_under("/" + name, unpacked).empty()) {
      return format("pip moves the libraries in {} to other folders", name);
    }
    const auto metadata = name.ends_with(".dist-info")
                              ? unpacked.read(name + "/METADATA", most_metadata_bytes)
                              : std::nullopt;
    for (const std::string& project : required_projects(metadata.value_or(""))) {
      if (brings_libraries(project) && !contains(installed, project)) {
        awaited.push_back(project);
      }
    }
  }
  return awaited.empty()
             ? ""
             : format(
                   "the wheel requires {}, which this Python does not have; pip would install it",
                   join_first(awaited, 3));
}

}  // namespace

TargetVerdict examine_wheel(Examiner& examiner, const fs::path& wheel,
                            const WhyQuestion& question) {
  const PythonHost* python = examiner.hosts().any_python();
  const Environment& environment = examiner.loader().environment();
  TargetVerdict verdict{.loads = false};
  if (const std::optional<Finding> misfit = check_wheel_tags(wheel, python, examiner.loader())) {
    examiner.groups().record(wheel, *misfit);
  } else {
    const SignalGuard so_that_nothing_is_left;
    const TemporaryFolder unpacked(environment.temporary_folder());
    unpack_wheel(examiner.root().outside(wheel), unpacked.path());
    const Strings installed =
        link_installed_packages(python, examiner.root(), wheel, unpacked.path());
    Root root = examiner.root();
    root.mount(root.real_path(wheel), real_path(unpacked.path()));
    WhyQuestion inner = question;
    inner.python = python != nullptr ? python->installation.program : "";
    Examiner inside(inner, environment, std::move(root), examiner.groups());
    verdict = examine_folder(inside, wheel,
                             {why_missing_is_tolerated(unpacked.path(), installed), false});
    throw_if_interrupted();
  }
  verdict.path = wheel;
  verdict.kind = TargetVerdict::Kind::wheel;
  verdict.host = python != nullptr ? python->installation.program : "";
  return verdict;
}

}  // namespace underpin
