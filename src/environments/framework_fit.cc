#include "environments/framework_fit.h"

#include <ranges>

#include "base/pattern.h"
#include "base/version_range.h"
#include "elf/demangle.h"
#include "environments/installers.h"
#include "environments/package_remedies.h"
#include "knowledge/libraries.h"
#include "python/versions.h"

namespace underpin {
namespace {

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
                    format("{} was built for {}, but {} is installed", package.title(), made_for,
                           build_.title())};
    finding.observe(format("{} {}", short_path(path), misfit.evidence));
    const std::string own(public_version(package.version));
    finding.remedies =
        refitting(inventory_, package, foundation,
                  is_other_release ? Strings{"!=" + own} : Strings{"==" + own, "!=" + own});
    if (!is_other_release && package.installer != PackageRecord::Installer::conda) {
      name_index_of_variant(finding.remedies.back(), package);
    }
    finding.avoid = {format("do not let the installer change {} for this: specify its version too",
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

FitCheck check_against(const FrameworkBuild& build, const Inventory& inventory) {
  const auto known = std::ranges::find(known_frameworks(), build.signs->module, &Framework::name);
  const auto fit = known == known_frameworks().end()
                       ? nullptr
                       : std::make_shared<FrameworkFit>(inventory, build, *known);
  return [fit](const PackageRecord& package) { return fit ? fit->check(package) : std::nullopt; };
}

}  // namespace underpin
