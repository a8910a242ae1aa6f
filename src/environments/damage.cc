// Files that a package lists, and that are gone or are no longer its own.

#include "base/pattern.h"
#include "environments/builds.h"
#include "environments/faults.h"
#include "environments/package_remedies.h"
#include "python/installed.h"
#include "python/site.h"
#include "system/parallel.h"

namespace underpin {
namespace {

using Installer = PackageRecord::Installer;

constexpr std::size_t most_files_named = 3;

struct Damage {
  Paths gone;
  Paths broken;       ///< binaries that cannot be loaded
  Paths changed;      ///< binaries that can
  Paths overwritten;  ///< by `other`
  const PackageRecord* other = nullptr;
};

std::optional<std::uint64_t> size_on_disk(const fs::path& path) {
  std::error_code absent;
  const std::uint64_t size = fs::file_size(path, absent);
  return absent ? std::nullopt : std::optional(size);
}

/// Images are often made smaller by deleting tests, and careless packages share such folders. An
/// empty __init__.py of a shared folder goes with the first package that is removed.
bool is_dispensable(const ListedFile& file) {
  static const Pattern side_folder(R"((?:^|/)(?:tests?|docs?|examples?|benchmarks?|stubs)/)");
  return (file.size == 0 && file.path.ends_with("__init__.py")) || side_folder.found_in(file.path);
}

/// Whether a repair gives Python, or the loader, a sound file in place of this one.
bool is_made_good(const Inventory& inventory, const fs::path& path, const ListedFile& file) {
  for (const fs::path& site : inventory.python().site_folders) {
    const fs::path below = site_below_layer(site);
    if (below.empty()) {
      continue;
    }
    const fs::path in_layer =
        site.parent_path().parent_path() / path.lexically_relative(prefix_of_site(below));
    const auto size = size_on_disk(in_layer);
    if ((is_within(path, below) && path.lexically_relative(below).begin()->native() != "nvidia" &&
         has_entry(site / *path.lexically_relative(below).begin())) ||
        (size && size == file.size.value_or(*size))) {
      return true;
    }
  }
  return false;
}

const PackageRecord* package_that_wrote(const fs::path& path, std::uint64_t size,
                                        const Inventory& inventory) {
  for (const PackageRecords* records : {&inventory.conda_packages(), &inventory.packages()}) {
    for (const PackageRecord& record : *records) {
      if (std::ranges::any_of(record.files, [&](const ListedFile& file) {
            return file.size == size && (record.base / file.path).lexically_normal() == path;
          })) {
        return &record;
      }
    }
  }
  return nullptr;
}

Damage damage_to(const PackageRecord& package, const Inventory& inventory) {
  Damage damage;
  Paths dangling;
  for (const ListedFile& file : package.files) {
    const auto size = size_on_disk(package.base.native() + '/' + file.path);
    if ((size && size == file.size.value_or(*size)) || is_dispensable(file)) {
      continue;
    }
    const fs::path path = (package.base / file.path).lexically_normal();
    if (is_made_good(inventory, path, file)) {
      continue;
    }
    if (!size) {
      (has_entry(path) ? dangling : damage.gone).push_back(path);
    } else if (const PackageRecord* writer = package_that_wrote(path, *size, inventory)) {
      damage.other = writer;
      damage.overwritten.push_back(path);
    } else if (file.is_binary()) {  // a source that differs is most often the user's own patch
      (ElfFile(path).defect() ? damage.broken : damage.changed).push_back(path);
    }
  }
  // A link may lead into a package that is optional.
  damage.gone.insert(damage.gone.end(), damage.gone.empty() ? dangling.end() : dangling.begin(),
                     dangling.end());
  return damage;
}

bool is_binary_path(const fs::path& path) { return path.extension() != ".py"; }

PackageFault fault_in(const PackageRecord& package, Paths files, Cause cause,
                      const std::string& summary) {
  std::ranges::stable_partition(files, is_binary_path);
  Finding finding{cause, files.front().filename(), Severity::warning, summary};
  Strings names;
  for (const fs::path& file : files) {
    names.push_back(file.lexically_relative(package.base));
  }
  finding.observe(format("in {}: {}", package.base, join_first(names, most_files_named)));
  return {PackageFault::Kind::damage, finding, package.modules, std::move(files)};
}

std::string files_text(const Paths& files) {
  const auto binary = std::ranges::find_if(files, is_binary_path);
  const std::string first = (binary == files.end() ? files.front() : *binary).filename();
  return files.size() == 1 ? first
                           : format("{} and {}", first, counted(files.size() - 1, "more file"));
}

PackageFault lost_files(const PackageRecord& package, const Damage& damage,
                        const Inventory& inventory) {
  const bool has_binary = std::ranges::any_of(damage.gone, is_binary_path);
  PackageFault fault =
      fault_in(package, damage.gone, Cause::missing_library,
               format("{} is missing {}", package.title(), files_text(damage.gone)));
  const fs::path& first = fault.files.front();
  const auto extension = ExtensionName::parse(first.filename().native());
  if (const auto site = site_folder_above(first);
      site && (!has_binary || (extension && extension->tag != ExtensionName::Tag::none))) {
    fault.finding.cause = Cause::python_module_missing;
    fault.finding.subject = module_of_path(first.lexically_relative(*site));
  }
  // pip removes a package of conda's whole, and the user may have meant that.
  const bool is_removed = package.archive && !package.modules.empty() &&
                          std::ranges::none_of(package.modules, [&](const std::string& module) {
                            return inventory.owner_of(module) != nullptr;
                          });
  fault.finding.severity = has_binary && !is_removed ? Severity::error : Severity::warning;
  fault.finding.remedies = {restoring(inventory, package)};
  fault.stopped_modules = modules_that_open(damage.gone, inventory);
  return fault;
}

bool is_required_by_framework(const PackageRecord& package, const Inventory& inventory) {
  return std::ranges::any_of(framework_builds(inventory), [&](const FrameworkBuild& build) {
    return std::ranges::any_of(inventory.requirements_of(*build.package),
                               [&](const Requirement& one) { return package.is_called(one.name); });
  });
}

PackageFault overwritten_files(const PackageRecord& package, const Damage& damage,
                               const Inventory& inventory) {
  static const Pattern cuda_in_name(R"([-_]cu(\d\d)$)");
  const PackageRecord& other = *damage.other;
  PackageFault fault = fault_in(package, damage.overwritten, Cause::dependency_version_mismatch,
                                format("{} has overwritten {} of {}", other.title(),
                                       files_text(damage.overwritten), package.title()));
  fault.finding.subject = package.name;
  if (cuda_in_name.find_all(package.name) != cuda_in_name.find_all(other.name) &&
      is_required_by_framework(package, inventory)) {
    fault.finding.severity = Severity::error;
    fault.finding.observe("the two are for different releases of CUDA, and share one folder");
  }
  fault.finding.remedies = {restoring(inventory, package, &other)};
  fault.finding.avoid = {
      format("do not just uninstall {}: that deletes the files of both", other.name)};
  return fault;
}

/// The package that stands where conda's record lists another; null if there is none.
const PackageRecord* replacement_of(const PackageRecord& record, const Inventory& inventory) {
  for (const std::string& module : record.archive ? record.modules : Strings()) {
    const PackageRecord* const package = inventory.owner_of(module);
    if (package != nullptr && inventory.conda_record_of(*package) == &record &&
        package->installer != Installer::other && !record.has_installed(*package) &&
        (package->installer != Installer::conda || package->version != record.version)) {
      return package;
    }
  }
  return nullptr;
}

/// A library that conda's release has left in lib/, and that the other release now runs on.
std::optional<std::string> library_left_behind(const PackageRecord& record,
                                               const PackageRecord& package) {
  const Paths own = package.binaries();
  for (const fs::path& binary : record.version == package.version ? Paths() : own) {
    for (const std::string& soname : ElfFile(binary).needed()) {
      if (std::ranges::count(record.files, "lib/" + soname, &ListedFile::path) > 0 &&
          std::ranges::none_of(own, [&](const fs::path& file) {
            return file.filename() == soname && is_file(file) && !fs::is_symlink(file);
          })) {
        return soname;
      }
    }
  }
  return std::nullopt;
}

PackageFault replaced_package(const PackageRecord& record, const PackageRecord& package,
                              const Inventory& inventory) {
  const bool is_from_index = package.installer != Installer::conda;
  Finding finding{Cause::dependency_version_mismatch, record.name, Severity::warning,
                  format("{}{} has replaced conda's {}", package.title(),
                         is_from_index ? " from a package index" : "", record.title())};
  finding.observe("conda's other packages were chosen for the release that conda still lists");
  finding.remedies = {restoring(inventory, record, &package)};
  const std::optional<std::string> left = library_left_behind(record, package);
  if (left) {
    finding.severity = Severity::error;
    finding.observe(format("it loads {} of {}, which is another release", *left, record.title()));
  }
  return {PackageFault::Kind::damage, finding, package.modules, package.binaries(),
          left ? package.modules : Strings()};
}

void add_faults_of(const PackageRecord& package, const Damage& damage, const Inventory& inventory,
                   PackageFaults& faults) {
  if (damage.gone.empty() && damage.broken.empty() && damage.changed.empty() &&
      damage.overwritten.empty()) {
    return;
  }
  if (const PackageRecord* replacement = replacement_of(package, inventory)) {
    if (!replacement->binaries().empty()) {  // pure Python fits any build
      faults.push_back(replaced_package(package, *replacement, inventory));
    }
    return;
  }
  if (!damage.gone.empty()) {
    faults.push_back(lost_files(package, damage, inventory));
  }
  if (!damage.overwritten.empty()) {
    faults.push_back(overwritten_files(package, damage, inventory));
  }
  const bool is_broken = !damage.broken.empty();
  if (const Paths& files = is_broken ? damage.broken : damage.changed; !files.empty()) {
    PackageFault fault = fault_in(
        package, files, is_broken ? Cause::broken_library : Cause::dependency_version_mismatch,
        format("{} of {} {} {}", files_text(files), package.title(),
               files.size() == 1 ? "is" : "are",
               is_broken ? "damaged" : "no longer what was installed"));
    fault.stopped_modules = is_broken ? modules_that_open(files, inventory) : Strings();
    fault.finding.severity = is_broken ? Severity::error : Severity::warning;
    fault.finding.remedies = {restoring(inventory, package)};
    faults.push_back(std::move(fault));
  }
}

}  // namespace

PackageFaults find_damage(const Inventory& inventory, const PackageFilter& is_wanted) {
  std::vector<const PackageRecord*> wanted;
  for (const PackageRecord& package : inventory.conda_packages()) {
    if (is_wanted(package)) {
      wanted.push_back(&package);
    }
  }
  for (const PackageRecord& package : inventory.packages()) {
    // conda and the distributions change files after the list is made.
    if ((package.installer == Installer::pip || package.installer == Installer::uv) &&
        is_wanted(package)) {
      wanted.push_back(&package);
    }
  }
  const std::vector<Damage> damage = map_in_parallel(
      wanted, [&](const PackageRecord* package) { return damage_to(*package, inventory); });
  PackageFaults faults;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    add_faults_of(*wanted[index], damage[index], inventory, faults);
  }
  return faults;
}

}  // namespace underpin
