// Packages whose binaries were built for another NumPy, framework, CUDA or Python.

#include <cstring>

#include "environments/faults.h"
#include "environments/framework_fit.h"
#include "environments/package_remedies.h"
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
                    format("{} was built for NumPy 1, but NumPy {} is installed", package.title(),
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
                  format("{} was built for Python {}, but this is Python {}", package.title(),
                         wanted, own.name())};
  finding.observe(format("it has {}", short_path(foreign.front())));
  if (contains(inventory.python().site_folders, package.base)) {
    finding.remedies = {restoring(inventory, package)};
  } else {
    finding.remedies = {
        {format("remove {} from Python's path: it belongs to another Python", package.base)}};
  }
  return PackageFault{PackageFault::Kind::misfit, finding, package.modules, foreign};
}

}  // namespace

bool is_built_for_numpy_1(const ElfFile& file) {
  return numpy_headers_of(file) == NumpyHeaders::first;
}

PackageFaults find_misfits(const Inventory& inventory, const PackageFilter& is_wanted) {
  std::vector<FitCheck> checks;
  for (const FrameworkBuild& build : framework_builds(inventory)) {
    checks.push_back(check_against(build, inventory));
  }
  PackageFaults faults;
  for (const PackageRecord& package : inventory.packages()) {
    if (package.installer == PackageRecord::Installer::other || !is_wanted(package)) {
      continue;
    }
    std::optional<PackageFault> fault = check_python(package, inventory);
    for (const FitCheck& check : checks) {
      fault = fault || is_foundation(package) ? fault : check(package);
    }
    if (fault = fault ? fault : check_numpy(package, inventory); fault) {
      faults.push_back(std::move(*fault));
    }
  }
  return faults;
}

}  // namespace underpin
