#include "diagnose/checks/python_packages.h"

#include "base/pattern.h"
#include "diagnose/checks/load_failure.h"
#include "environments/builds.h"
#include "environments/package_remedies.h"
#include "machine/python.h"
#include "python/installed.h"
#include "why/why.h"

namespace underpin {
namespace {

/// Empty unless the command is known and has left a traceback.
Python python_of_traceback(const Clue& clue, const Failure& failure) {
  return failure.command.empty() || !contains_text(clue.context, "File \"/")
             ? Python()
             : python_of(failure.words(), failure.environment);
}

/// The copy of `name` that Python meets first, from `start` on.
std::optional<InstalledPackage> next_copy(const std::string& name, Paths::const_iterator start,
                                          const Python& python) {
  const auto site = std::find_if(start, python.module_path.end(), [&](const fs::path& folder) {
    return is_file(folder / name / "__init__.py");
  });
  return site == python.module_path.end() ? std::nullopt
                                          : std::optional(InstalledPackage{*site, name});
}

/// A package opens such a library by its own code, and often keeps quiet when that fails.
bool has_misfit_library(Finding& finding, const InstalledPackage& package, const Python& python,
                        const Failure& failure) {
  const Paths libraries = glob_under(package.folder(), "*.so");
  const WhyAnswer answer =
      ask_why({.targets = {libraries.begin(), libraries.end()}, .python = python.executable},
              failure.environment);
  const auto verdict =
      std::ranges::find(answer.findings, Cause::framework_version_mismatch, &Finding::cause);
  if (verdict != answer.findings.end()) {
    finding.observe(verdict->summary);
  }
  return verdict != answer.findings.end();
}

}  // namespace

void check_framework_version(Finding& finding, const Clue& clue, const Failure& failure) {
  check_load_failure(finding, clue, failure);
  const Python python = finding.remedies.empty() ? python_of_traceback(clue, failure) : Python();
  const auto framework = next_copy(finding.subject, python.module_path.begin(), python);
  if (!framework) {
    return;
  }
  for (const InstalledPackage& package : packages_in_traceback(clue.context, python.module_path)) {
    if (package != framework && !glob_under(package.folder(), "*.so").empty() &&
        has_misfit_library(finding, package, python, failure)) {
      finding.summary = format("{} was not built for {}", package.title(), framework->title());
      finding.remedies.push_back(
          {format("install the release of {} that is made for {}, or the {} that it was built for",
                  package.name, framework->title(), framework->name)});
      return;
    }
  }
  finding.observe(format("{} is installed in {}", framework->title(), framework->site));
}

void offer_hidden_package(Finding& finding, const Clue& clue, const Failure& failure) {
  const Python python = python_of_traceback(clue, failure);
  for (const InstalledPackage& package : packages_in_traceback(clue.context, python.module_path)) {
    const auto own =
        next_copy(package.name, std::ranges::find(python.module_path, package.site) + 1, python);
    // A checkout has no version, and is there on purpose.
    const bool is_other_release =
        own && !package.version().empty() && package.version() != own->version();
    if (const auto remedy =
            is_other_release ? hiding_site(package.site, failure.environment) : std::nullopt) {
      finding.observe(format("{} in {} hides {} in {}", package.title(), package.site, own->title(),
                             own->site));
      finding.remedies.insert(finding.remedies.begin(), *remedy);
      return;
    }
  }
}

bool blame_cpu_only_torch(Finding& finding, const Clue& clue) {
  static const Pattern frame(R"re(File "(/[^"\n]+/torch)/utils/cpp_extension\.py")re");
  const Strings folders =
      contains_text(clue.line.text, "CUDA_HOME") ? frame.find_all(clue.context) : Strings();
  const auto build = folders.empty() ? std::nullopt : build_in_folder(folders.back());
  if (!build || !build->is_for_cpu_alone()) {
    return false;
  }
  finding.cause = Cause::cpu_only_build;
  finding.subject = "torch";
  finding.summary = "this torch is a CPU-only build, so it cannot build CUDA extensions";
  finding.observe(
      format("{}/version.py has no CUDA version, so torch ignores CUDA_HOME", folders.back()));
  finding.remedies.push_back(
      {"install a build of torch for CUDA, or build the extension for the CPU"});
  return true;
}

}  // namespace underpin
