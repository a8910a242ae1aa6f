// Packages whose binaries were built for another NumPy, framework, CUDA or Python.

#include <cstring>
#include <ranges>

#include "base/pattern.h"
#include "base/version_range.h"
#include "elf/demangle.h"
#include "environments/builds.h"
#include "environments/faults.h"
#include "environments/installers.h"
#include "environments/package_remedies.h"
#include "knowledge/libraries.h"
#include "python/versions.h"

namespace underpin {
namespace {

enum class NumpyHeaders { none, first, later };

/// import_array() is compiled into each extension, and names the module that it asks. Bindings for
/// Rust have the same message, but not as a format for printf.
NumpyHeaders numpy_headers_of(const ElfFile& file) {
  const std::string_view bytes = file.content().view();
  const auto has = [&](std::string_view text) {
    return memmem(bytes.data(), bytes.size(), text.data(), text.size()) != nullptr;
  };
  if (std::ranges::count(file.symbols().possible_imports(), "PyCapsule_GetPointer",
                         &Import::name) == 0 ||
      !has("module compiled against ABI version 0x%x")) {
    return NumpyHeaders::none;
  }
  return has("numpy._core._multiarray_umath") ? NumpyHeaders::later : NumpyHeaders::first;
}

bool may_use_numpy(const PackageRecord& package) {
  return !package.is_called("numpy") &&
         (is_foundation(package) || package.may_be_built_here ||
          std::ranges::any_of(package.requirements, [](const Requirement& one) {
            return normal_project_name(one.name) == "numpy";
          }));
}

std::optional<PackageFault> check_numpy(const PackageRecord& package, const Inventory& inventory) {
  const PackageRecord* const numpy = inventory.find("numpy");
  if (numpy == nullptr || meets_specifiers(numpy->version, "<2") || !may_use_numpy(package)) {
    return std::nullopt;
  }
  const bool asks_from_library = std::ranges::any_of(
      package.modules,
      [](const std::string& module) { return import_habits_of(module).numpy_in_library; });
  for (const fs::path& path : package.binaries()) {
    // A module asks as it starts. A plain library may have such code, and never run it.
    const ElfFile file(path);
    const std::string name = path.filename();
    const NumpyHeaders headers =
        asks_from_library || has_entry_point(file, name.substr(0, name.find('.')))
            ? numpy_headers_of(file)
            : NumpyHeaders::none;
    if (headers == NumpyHeaders::later) {
      break;
    }
    if (headers == NumpyHeaders::none) {
      continue;
    }
    Finding finding{Cause::framework_version_mismatch, "numpy", Severity::error,
                    format("{} was built for NumPy 1, and NumPy {} is installed", package.title(),
                           numpy->version)};
    finding.observe(format("{} asks for the C interface of NumPy 1", short_path(path)));
    finding.remedies = refitting(inventory, package, *numpy, later_releases(package));
    Remedy older = installing(inventory, {{"numpy", {}, "<2"}});
    const bool is_allowed = meets_specifiers("1.26.4", limits_on(*numpy, inventory));
    if (is_allowed && is_foundation(package)) {
      finding.remedies.insert(finding.remedies.begin(), older);
    } else if (is_allowed) {
      older.summary = "or " + older.summary;
      finding.remedies.push_back(older);
    }
    return PackageFault{PackageFault::Kind::old_numpy, finding, package.modules,
                        package.binaries()};
  }
  return std::nullopt;
}

std::optional<PackageFault> check_python(const PackageRecord& package, const Inventory& inventory) {
  const PythonAbi own = inventory.python().abi;
  Paths foreign;
  std::string wanted;
  for (const fs::path& path : package.binaries()) {
    const auto name = ExtensionName::parse(path.filename().native());
    if (name && name->tag == ExtensionName::Tag::cpython && is_file(path)) {
      if (name->is_tried_by(own)) {
        return std::nullopt;
      }
      foreign.push_back(path);
      wanted = name->wanted_python();
    }
  }
  if (foreign.empty()) {
    return std::nullopt;
  }
  Finding finding{Cause::python_version_mismatch, wanted, Severity::error,
                  format("{} was built for Python {}, and this is Python {}", package.title(),
                         wanted, own.name())};
  finding.observe(format("it has {}", short_path(foreign.front())));
  if (contains(inventory.python().site_folders, package.base)) {
    finding.remedies = {restoring(inventory, package)};
  } else {
    finding.remedies = {
        {format("take {} off Python's path: it is another Python's", package.base)}};
  }
  return PackageFault{PackageFault::Kind::misfit, finding, package.modules, foreign};
}

/// Holds the binaries of other packages against the libraries of one framework.
class FrameworkFit {
 public:
  FrameworkFit(const Inventory& inventory, FrameworkBuild build, const Framework& framework)
      : inventory_(inventory), build_(std::move(build)), framework_(framework) {
    Paths paths = build_.package->binaries();
    std::ranges::copy(glob_under(build_.package->base / framework.name, "lib/*.so"),
                      std::back_inserter(paths));
    if (build_.package->installer == PackageRecord::Installer::conda) {
      std::ranges::copy(glob_under(inventory.prefix(), "lib/*.so*"), std::back_inserter(paths));
    }
    for (const fs::path& path : paths) {
      if (matches_any(framework.libraries, path.filename()) && !ElfFile(path).defect()) {
        libraries_.try_emplace(path.filename(), path);
      }
    }
  }

  std::optional<PackageFault> check(const PackageRecord& package) const {
    PackageFault fault{.kind = PackageFault::Kind::misfit, .modules = package.modules};
    bool has_fitting_file = false;
    for (const fs::path& path : package.binaries()) {
      const ElfFile file(path);
      if (std::ranges::none_of(file.needed(),
                               [&](const std::string& name) { return is_own(name); })) {
        continue;
      }
      const std::optional<Misfit> misfit = misfit_of(file, package);
      has_fitting_file = has_fitting_file || !misfit;
      if (misfit && fault.files.empty()) {
        fault.finding = finding_for(package, path, *misfit);
      }
      if (misfit) {
        fault.files.push_back(path);
      }
    }
    fault.stopped_modules = modules_that_open(fault.files, inventory_);
    // Some packages have a library for each release, and choose among them.
    return fault.files.empty() || (has_fitting_file && fault.stopped_modules.empty())
               ? std::nullopt
               : std::optional(fault);
  }

 private:
  struct Misfit {
    std::string variant;  ///< for which the file was built; empty if the release is at fault
    std::string evidence;
  };

  bool is_own(const std::string& soname) const { return matches_any(framework_.libraries, soname); }

  std::optional<Misfit> misfit_of(const ElfFile& file, const PackageRecord& package) const {
    static const Pattern runtime(R"(^libcudart[.-](?:\w+\.)?so\.(\d+))");
    bool is_judged = true;
    for (const std::string& soname : file.needed()) {
      const bool is_for_cuda = contains_text(soname, "cuda");
      if (is_own(soname) && !libraries_.contains(soname)) {
        if (is_for_cuda ? build_.cuda.empty()
                        : contains_text(soname, "hip") && build_.rocm.empty()) {
          return Misfit{is_for_cuda ? "CUDA" : "ROCm", "needs " + soname};
        }
        is_judged = false;  // the framework itself is damaged
      }
    }
    if (const auto symbol = is_judged ? first_undefined(file) : std::nullopt) {
      return Misfit{"", format("needs {}, which this {} does not have",
                               qualified_name(demangle(*symbol)), framework_.name)};
    }
    const bool checks_cuda = std::ranges::any_of(package.modules, [](const std::string& module) {
      return import_habits_of(module).same_cuda;
    });
    for (const std::string& soname :
         checks_cuda && !build_.cuda.empty() ? file.needed() : Strings()) {
      if (const Strings major = runtime.find_all(soname);
          !major.empty() && major.front() != major_of(build_.cuda)) {
        return Misfit{"CUDA " + major.front(), "needs " + soname};
      }
    }
    return std::nullopt;
  }

  std::optional<std::string> first_undefined(const ElfFile& file) const {
    for (const Import& import : file.symbols().possible_imports()) {
      const auto defines = [&](const ElfFile& library) { return library.defines(import.name); };
      if (import.weak || import.version != nullptr || defines(file) ||
          std::ranges::any_of(libraries_ | std::views::values, defines) ||
          framework_of_symbol(std::string(import.name)) != &framework_) {
        continue;
      }
      // Other packages add to a framework's namespaces too.
      if (std::ranges::none_of(inventory_.packages(), [&](const PackageRecord& package) {
            return std::ranges::any_of(package.binaries(), [&](const fs::path& path) {
              return contains(file.needed(), path.filename()) && defines(ElfFile(path));
            });
          })) {
        return std::string(import.name);
      }
    }
    return std::nullopt;
  }

  Finding finding_for(const PackageRecord& package, const fs::path& path,
                      const Misfit& misfit) const {
    const PackageRecord& foundation = *build_.package;
    std::string made_for = misfit.variant.empty() ? "another " + framework_.name : misfit.variant;
    bool is_other_release = misfit.variant.empty();
    for (const Requirement& requirement : inventory_.requirements_of(package)) {
      if (foundation.is_called(requirement.name) &&
          !meets_specifiers(foundation.version, requirement.specifiers)) {
        made_for = replace_all(requirement.text(), "==", " ");
        is_other_release = true;
      }
    }
    Finding finding{Cause::framework_version_mismatch, framework_.name, Severity::error,
                    format("{} was built for {}, and {} is installed", package.title(), made_for,
                           build_.title())};
    finding.observe(format("{} {}", short_path(path), misfit.evidence));
    const std::string own(public_version(package.version));
    finding.remedies =
        refitting(inventory_, package, foundation,
                  is_other_release ? Strings{"!=" + own} : Strings{"==" + own, "!=" + own});
    if (!is_other_release && package.installer != PackageRecord::Installer::conda) {
      name_index_of_variant(finding.remedies.back(), package);
    }
    finding.avoid = {format("do not let the installer change {} for this: name its version too",
                            framework_.name)};
    return finding;
  }

  void name_index_of_variant(Remedy& remedy, const PackageRecord& package) const {
    if (build_.signs->index.empty() || remedy.is_advice() ||
        build_.package->installer == PackageRecord::Installer::conda) {
      return;
    }
    remedy.command =
        InstallerCommands(inventory_, package)
            .install({format("{}=={}", package.name, public_version(package.version))},
                     {"--force-reinstall", "--no-deps", "--index-url", build_.index()});
  }

  const Inventory& inventory_;
  FrameworkBuild build_;
  const Framework& framework_;
  std::map<std::string, ElfFile> libraries_;
};

}  // namespace

bool is_built_for_numpy_1(const ElfFile& file) {
  return numpy_headers_of(file) == NumpyHeaders::first;
}

PackageFaults find_misfits(const Inventory& inventory, const PackageFilter& is_wanted) {
  std::vector<FrameworkFit> frameworks;
  for (const FrameworkBuild& build : framework_builds(inventory)) {
    const auto known = std::ranges::find(known_frameworks(), build.signs->module, &Framework::name);
    if (known != known_frameworks().end()) {
      frameworks.emplace_back(inventory, build, *known);
    }
  }
  PackageFaults faults;
  for (const PackageRecord& package : inventory.packages()) {
    if (package.installer == PackageRecord::Installer::other || !is_wanted(package)) {
      continue;
    }
    std::optional<PackageFault> fault = check_python(package, inventory);
    for (const FrameworkFit& framework : frameworks) {
      fault = fault || is_foundation(package) ? fault : framework.check(package);
    }
    if (fault = fault ? fault : check_numpy(package, inventory); fault) {
      faults.push_back(std::move(*fault));
    }
  }
  return faults;
}

}  // namespace underpin
