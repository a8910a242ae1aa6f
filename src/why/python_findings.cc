#include "why/python_findings.h"

#include "python/site.h"
#include "why/load_context.h"
#include "why/start_errors.h"

namespace underpin {
namespace {

Finding shadowed_package(const PackageShadowed& shadowed, const std::string& module,
                         const Root& root) {
  const std::string package = shadowed.checkout.filename();
  const fs::path parent = shadowed.checkout.parent_path();
  Finding finding{Cause::source_tree_shadows_package, package, Severity::error,
                  format("the checkout {} hides the installed {}, and lacks {}",
                         shown_path(shadowed.checkout, root), package, module)};
  finding.observe(format("{} has that module", shown_path(shadowed.installed, root)));
  const bool is_here = root.real_path(parent) == root.real_path(".");
  finding.observe(format("Python looks in {} first", is_here ? "the working directory" : parent));
  finding.remedies.push_back({is_here ? std::string("start Python in another folder")
                                      : format("remove {} from Python's path", parent)});
  finding.remedies.push_back({"or build the checkout in place"});
  return finding;
}

Finding name_taken(const NameTaken& taken, const Root& root) {
  const std::string file = shown_path(taken.file, root);
  const std::string package = taken.installed.filename();
  Finding finding{Cause::source_tree_shadows_package, package, Severity::error,
                  format("{} hides the installed {}", file, package)};
  finding.observe(format("Python looks in the working directory before {}",
                         shown_path(taken.installed.parent_path(), root)));
  finding.remedies.push_back({format("give {} another name", file)});
  return finding;
}

Finding absent_module(const ModuleMissing& missing, const std::string& module,
                      const PythonInstallation& python, const Root& root) {
  constexpr std::size_t most_folders_listed = 20;
  Finding finding{Cause::python_module_missing, module, Severity::error,
                  format("{} has no module {}", shown_path(python.program, root), module)};
  const Strings folders(missing.searched.begin(), missing.searched.end());
  finding.observe("searched " + join_first(folders, most_folders_listed));
  finding.remedies.push_back(
      {contains(module, '.')
           ? "build its package, or install it again"
           : "install its package for this Python, or choose another Python with --python"});
  return finding;
}

Finding missing_entry(const fs::path& path, const std::string& module,
                      const PythonInstallation& python, const Root& root) {
  const std::string name = module.substr(module.rfind('.') + 1);
  const std::string shown = shown_path(path, root);
  const ElfFile file(root.outside(path));
  if (file.defines("init" + name)) {
    return {.cause = Cause::python_version_mismatch,
            .subject = "2",
            .summary = format("{} is built for Python 2", shown),
            .remedies = {{"get or make a build for Python 3"}}};
  }
  if (has_entry_point(file, name, python_3_15)) {
    return built_for_other_python(shown, python_3_15.name() + " or newer", python, root);
  }
  Finding finding{Cause::undefined_symbol, "PyInit_" + name, Severity::error,
                  format("{} lacks PyInit_{}, which Python calls to import it", shown, name)};
  Strings others;
  file.symbols().for_each_export([&](const Export& one) {
    if (one.name.starts_with("PyInit_") || one.name.starts_with("PyModExport_")) {
      others.emplace_back(one.name);
    }
  });
  if (others.empty()) {
    finding.remedies.push_back(
        {"if it is a module, add the source file that defines it to the build; a plain library is "
         "opened, not imported"});
  } else {
    finding.observe("it has " + join_first(others, 3));
    finding.remedies.push_back({"use the same module name in its source and in its build"});
  }
  return finding;
}

Finding impossible_rebuild(const CannotRebuild& rebuild, const std::string& module,
                           const Root& root) {
  Finding finding{Cause::stale_build_cache, rebuild.lacking, Severity::error,
                  format("the editable install of {} needs {}, which no longer exists", module,
                         shown_path(rebuild.lacking, root))};
  finding.observe("it runs its build again at each import");
  finding.remedies.push_back(
      {"install its build tools in this environment, and then install it again with "
       "`pip install --no-build-isolation --editable`"});
  return finding;
}

}  // namespace

Finding built_for_other_python(const std::string& what, const std::string& wanted,
                               const PythonInstallation& python, const Root& root) {
  Finding finding{Cause::python_version_mismatch, wanted.substr(0, wanted.find_first_of(" ,")),
                  Severity::error, format("{} is built for Python {}", what, wanted)};
  finding.observe(format("{} is Python {}", shown_path(python.program, root), python.abi.name()));
  finding.remedies.push_back(
      {format("use Python {}, or get or make a build for Python {}", wanted, python.abi.name())});
  finding.avoid.emplace_back("do not rename the file: it may load, and then crash");
  return finding;
}

std::optional<Finding> check_extension_fit(const fs::path& path, const ElfFile& file,
                                           const PythonHost& python, const Root& root) {
  const Architecture wanted = *python.process.file(0).architecture();
  const ExtensionName name = ExtensionName::parse(path.filename().native()).value();
  if (file.architecture() && file.architecture() != wanted) {
    return built_for_other_cpu(shown_path(path, root), file.architecture()->name(), wanted);
  }
  if (!name.is_tried_by(python.installation.abi)) {
    return built_for_other_python(shown_path(path, root), name.wanted_python(), python.installation,
                                  root);
  }
  return std::nullopt;
}

Finding explain_import_failure(const ImportFailure& failure, const PythonHost& python,
                               const Root& root) {
  const std::string& module = failure.chain.back();
  if (const auto* shadowed = std::get_if<PackageShadowed>(&failure.why)) {
    return shadowed_package(*shadowed, module, root);
  }
  if (const auto* taken = std::get_if<NameTaken>(&failure.why)) {
    return name_taken(*taken, root);
  }
  if (const auto* missing = std::get_if<ModuleMissing>(&failure.why)) {
    return absent_module(*missing, module, python.installation, root);
  }
  if (const auto* entry = std::get_if<EntryMissing>(&failure.why)) {
    return missing_entry(entry->file, module, python.installation, root);
  }
  if (const auto* rebuild = std::get_if<CannotRebuild>(&failure.why)) {
    return impossible_rebuild(*rebuild, module, root);
  }
  const fs::path& path = std::get<ModuleMisfit>(failure.why).file;
  Finding finding =
      check_extension_fit(path, ElfFile(root.outside(path)), python, root)
          .value_or(built_for_other_cpu(shown_path(path, root),
                                        ExtensionName::parse(path.filename().native())->platform,
                                        *python.process.file(0).architecture()));
  if (const std::optional<fs::path> site = site_folder_above(path);
      site && contains(python.installation.search_path, *site) &&
      !contains(python.installation.site_folders, *site)) {
    finding.remedies.insert(
        finding.remedies.begin(),
        {format("remove {} from Python's path: it belongs to another Python", *site)});
  }
  return finding;
}

}  // namespace underpin
