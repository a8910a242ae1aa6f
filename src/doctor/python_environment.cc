#include "doctor/python_environment.h"

#include "base/escape.h"
#include "loader/script.h"
#include "machine/conda.h"
#include "python/choice.h"
#include "system/parallel.h"
#include "why/why.h"

namespace underpin {
namespace {

/// A venv's Python is a link to the one that it was made from, so its folder tells it apart.
bool is_same_environment(const fs::path& one, const fs::path& other) {
  return real_path(one.parent_path()) == real_path(other.parent_path()) &&
         (real_path(one) == real_path(other) || is_file(one.parent_path() / "../pyvenv.cfg"));
}

std::optional<Finding> judge_pip(const Inventory& inventory, const Environment& environment) {
  const fs::path& python = inventory.python().program;
  const std::optional<fs::path> pip = first_on_path("pip", environment);
  int unreadable = 0;
  const std::optional<Shebang> line =
      pip ? Shebang::parse(MappedFile(*pip, unreadable).bytes()) : std::nullopt;
  if (!line || !(is_python_name(line->interpreter) || line->program_behind_env())) {
    return std::nullopt;
  }
  const std::optional<fs::path> own = choose_python({*pip}, environment);
  const bool is_gone = !is_program(line->interpreter);
  if (!is_gone && (!own || is_same_environment(*own, python))) {
    return std::nullopt;
  }
  Finding finding{
      Cause::environment_shadowing, "pip", Severity::warning,
      "pip and python belong to different environments, so Python does not see what pip installs"};
  finding.observe(format("{} installs for {}{}", *pip, is_gone ? line->interpreter : own->native(),
                         is_gone ? ", which no longer exists" : ""));
  finding.observe(format("python is {}", python));
  if (inventory.has_pip()) {
    finding.remedies = {
        {"run pip through the Python that you mean", shell_join({python, "-m", "pip"})}};
  } else if (environment.find_program("uv")) {
    finding.severity = Severity::note;  // uv makes environments so
    finding.remedies = {{"this environment has no pip; use `uv pip` in place of `pip`"}};
  } else {
    finding.remedies = {
        {"give this environment its own pip", shell_join({python, "-m", "ensurepip"})}};
  }
  return finding;
}

/// The top-level modules of the packages that have native code.
Strings native_modules(const Inventory& inventory) {
  Strings modules;
  for (const PackageRecord& package : inventory.packages()) {
    for (const std::string& module : package.modules) {
      const bool is_native = std::ranges::any_of(package.files, [&](const ListedFile& file) {
        return file.is_binary() && file.path.starts_with(module + '/');
      });
      if (package.installer != PackageRecord::Installer::other && !module.starts_with('_') &&
          (is_native || is_foundation(package)) && is_file(package.base / module / "__init__.py") &&
          (package.modules.size() == 1 || !is_foundation(package) ||
           inventory.find(module) != nullptr ||
           std::ranges::count(build_signs(), module, &BuildSigns::module) > 0)) {
        append_once(modules, module);
      }
    }
  }
  return modules;
}

/// The errors of `why --import`. All modules share one model of the process, which is quick, and
/// each that fails there is asked alone.
Findings failing_imports(const std::shared_ptr<const CheckedPackages>& packages,
                         const Environment& environment) {
  const auto ask = [&](const Strings& imports) {
    return ask_why({.imports = imports,
                    .python = packages->inventory().python().program,
                    .packages = packages},
                   environment);
  };
  const Strings modules = native_modules(packages->inventory());
  Findings errors;
  if (modules.empty()) {
    return errors;
  }
  for (const TargetVerdict& verdict : ask(modules).targets) {
    if (verdict.loads || verdict.module.empty()) {
      continue;
    }
    for (Finding& finding : ask({verdict.module}).findings) {
      // Neither the current folder nor a driver is a part of the environment.
      if (finding.severity == Severity::error &&
          finding.cause != Cause::source_tree_shadows_package &&
          finding.cause != Cause::driver_missing && finding.cause != Cause::gpu_arch_not_built &&
          std::ranges::count(errors, finding.summary, &Finding::summary) == 0) {
        finding.observe(format("`import {}` fails because of this", verdict.module));
        errors.push_back(std::move(finding));
      }
    }
  }
  return errors;
}

/// `pip check` lists the quarrels among pure Python packages, and most do no harm.
bool is_worth_telling(const PackageFault& fault, const Inventory& inventory) {
  const PackageRecord* const package =
      fault.modules.empty() ? nullptr : inventory.owner_of(fault.modules.front());
  return fault.kind != PackageFault::Kind::requirement ||
         fault.finding.severity == Severity::error ||
         fault.finding.cause == Cause::framework_version_mismatch ||
         (package != nullptr && !package->binaries().empty());
}

Findings judge_installed(const std::shared_ptr<const CheckedPackages>& packages,
                         const Environment& environment) {
  const Inventory& inventory = packages->inventory();
  const auto all = [](const PackageRecord&) { return true; };
  Findings findings;
  PackageFaults faults;
  side_by_side({[&] { findings = failing_imports(packages, environment); },
                [&] { faults = judge_packages(inventory, environment, packages->damage(), all); }});
  for (PackageFault& fault : faults) {
    if (!is_worth_telling(fault, inventory) ||
        std::ranges::count(findings, fault.finding.summary, &Finding::summary) > 0) {
      continue;
    }
    // What may be harmless, or meant, is for the user to change.
    for (Remedy& remedy : fault.finding.remedies) {
      remedy.action = fault.finding.severity == Severity::error ? remedy.action : Advice();
    }
    findings.push_back(std::move(fault.finding));
  }
  return findings;
}

std::string kind_of_environment(const fs::path& prefix) {
  if (is_file(prefix / "pyvenv.cfg")) {
    return "venv";
  }
  return is_conda_prefix(prefix) ? "conda" : "installation";
}

}  // namespace

std::optional<PythonCheck> PythonCheck::of(const std::string& python,
                                           const Environment& environment) {
  PythonCheck check;
  try {
    check.packages_ = std::make_shared<CheckedPackages>(PythonInstallation::find(
        python.empty() ? default_python(environment).value_or("").native() : python, environment,
        Root()));
  } catch (const Error&) {
    if (!python.empty()) {
      throw;
    }
    return std::nullopt;
  }
  try {
    check.in_packages_ = judge_installed(check.packages_, environment);
  } catch (const std::runtime_error& obstacle) {
    check.in_packages_ = {{Cause::undetermined, "python", Severity::note,
                           format("the Python's packages were not checked: {}", obstacle.what())}};
  }
  if (python.empty()) {
    check.in_pip_ = judge_pip(check.packages_->inventory(), environment);
  }
  return check;
}

PythonEnvironment PythonCheck::verdict_with(const GpuStack& gpu) const {
  const Inventory& inventory = packages_->inventory();
  PythonEnvironment checked{inventory.python().program,
                            inventory.python().abi.name(),
                            kind_of_environment(inventory.prefix()),
                            inventory.packages().size(),
                            {},
                            in_packages_};
  for (const FrameworkBuild& build : framework_builds(inventory)) {
    checked.frameworks.push_back({build.package->name, build.package->version, build.variant()});
    add_findings(checked.findings, judge_variant(build, inventory, gpu));
  }
  if (const PackageRecord* numpy = inventory.find("numpy")) {
    checked.frameworks.push_back({numpy->name, numpy->version});
  }
  if (in_pip_) {
    checked.findings.push_back(*in_pip_);
  }
  return checked;
}

}  // namespace underpin
