#include "diagnose/checks/installed_packages.h"

#include "base/pattern.h"
#include "diagnose/checks/load_failure.h"
#include "diagnose/checks/missing_module.h"
#include "diagnose/checks/python_command.h"
#include "environments/faults.h"
#include "environments/owners.h"
#include "python/choice.h"
#include "python/installed.h"
#include "why/why.h"

namespace underpin {
namespace {

/// What a faulty package may look like in a log.
constexpr std::array causes_in_packages = {Cause::missing_library,
                                           Cause::broken_library,
                                           Cause::symbol_version_missing,
                                           Cause::undefined_symbol,
                                           Cause::cxx_abi_mismatch,
                                           Cause::framework_version_mismatch,
                                           Cause::dependency_version_mismatch,
                                           Cause::cuda_version_mismatch,
                                           Cause::python_module_missing,
                                           Cause::python_version_mismatch,
                                           Cause::undetermined};

bool is_about_packages(const Finding& finding) {
  return finding.cause == Cause::environment_shadowing ||
         std::ranges::any_of(finding.remedies,
                             [](const Remedy& remedy) {
                               return std::holds_alternative<LayerPackages>(remedy.action);
                             }) ||
         finding.cause == Cause::framework_version_mismatch;
}

/// For a traceback with no file of the Python that was chosen.
bool is_in_other_python(const Failure& failure) {
  static const Pattern installed_frame(R"(File "/[^"\n]+-packages/)");
  return installed_frame.found_in(failure.log.ending);
}

void add_remedies(std::vector<Remedy>& remedies, const std::vector<Remedy>& more) {
  for (const Remedy& remedy : more) {
    if (!remedy.is_advice() &&
        std::ranges::count(remedies, remedy.summary, &Remedy::summary) == 0) {
      remedies.push_back(remedy);
    }
  }
}

/// Only the quoted lines stay of what was made of the log, and the repairs as a second choice.
void replace_by(Finding& finding, const Finding& cause) {
  const std::vector<Remedy> earlier = finding.remedies;
  std::erase_if(finding.evidence, [](const Evidence& one) { return !one.log_line; });
  adopt(finding, cause);
  finding.subject = cause.subject;
  add_remedies(finding.remedies, earlier);
}

/// A library that is opened late, or a function that is called late, fails no import.
void blame_late_failure(Finding& finding, const Strings& modules, const Inventory& inventory,
                        const Environment& environment) {
  const auto is_met = [&](const Strings& own) {
    return std::ranges::any_of(modules, [&](const std::string& module) {
      return contains(own, module.substr(0, module.find('.')));
    });
  };
  const auto is_named = [&](const fs::path& file) {
    return file.extension() != ".py" &&
           std::ranges::any_of(finding.evidence, [&](const Evidence& evidence) {
             return evidence.log_line && contains_text(evidence.text, file.filename().native());
           });
  };
  const PackageFaults faults = judge_packages(
      inventory, environment, find_damage(inventory, [](const PackageRecord&) { return true; }),
      [&](const PackageRecord& package) { return is_met(package.modules); });
  for (const PackageFault& fault : faults) {
    const bool is_same_cause = is_met(fault.modules) && fault.finding.cause == finding.cause &&
                               fault.finding.severity == Severity::error;
    if (is_same_cause ||
        (fault.kind == PackageFault::Kind::damage && std::ranges::any_of(fault.files, is_named))) {
      replace_by(finding, fault.finding);
      return;
    }
  }
  // Such a fault may be harmless, so it is no more than a lead. The re-run judges it.
  const bool may_be_of_package = finding.cause != Cause::undetermined ||
                                 std::ranges::any_of(finding.evidence, [](const Evidence& one) {
                                   return one.text.starts_with("ImportError");
                                 });
  for (const PackageFault& fault : faults) {
    if (is_met(fault.modules) && may_be_of_package) {
      finding.observe(fault.finding.summary);
      add_remedies(finding.remedies, fault.finding.remedies);
    }
  }
}

}  // namespace

void blame_installed_packages(Findings& findings, const Failure& failure) {
  Finding& finding = findings.front();
  const bool has_traceback = contains_text(failure.log.ending, "Traceback (most recent call last)");
  if (failure.command.empty() || !contains(causes_in_packages, finding.cause) ||
      (!has_traceback && finding.cause != Cause::python_module_missing &&
       std::ranges::none_of(failure.words(), is_python_name))) {
    return;
  }
  try {
    const Inventory inventory(
        PythonInstallation::find(python_of_build(failure), failure.environment, Root()));
    Strings modules = modules_in_traceback(failure.log.ending, inventory.sites());
    if (modules.empty() && is_in_other_python(failure)) {
      return;
    }
    if (modules.empty() && (finding.cause == Cause::python_module_missing ||
                            inventory.owner_of(finding.subject) != nullptr)) {
      modules = {finding.subject};
    }
    Findings causes;
    if (!modules.empty()) {
      causes =
          ask_why({.imports = modules, .python = inventory.python().program}, failure.environment)
              .findings;
    } else if (failure.ending.signal != 0) {  // a library that is cut short kills the loader
      causes = judge_imports_of_command(failure);
    }
    if (has_error(causes) && is_about_packages(causes.front()) &&
        (causes.front().cause != Cause::python_module_missing || !finding.is_repairable())) {
      replace_by(finding, causes.front());
      return;
    }
    blame_late_failure(finding, modules, inventory, failure.environment);
    offer_owner(finding, inventory);
  } catch (const Error&) {
    return;  // a wrapper script, Python 2, or an import hook
  }
}

}  // namespace underpin
