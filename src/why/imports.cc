#include "python/importer.h"
#include "why/collections.h"
#include "why/import_causes.h"
#include "why/python_findings.h"

namespace underpin {
namespace {

std::string import_chain(const Strings& chain) {
  constexpr std::size_t most_links = 8;
  Strings shown = chain;
  if (shown.size() > most_links) {
    shown.erase(shown.begin() + most_links / 2, shown.end() - most_links / 2);
    shown.insert(shown.begin() + most_links / 2, "...");
  }
  return "imported as " + join(shown, " -> ");
}

void record_import_failure(Examiner& examiner, const ImportFailure& failure,
                           const std::string& module, const std::string& tolerated_because) {
  const Strings evidence =
      failure.chain.size() > 1 ? Strings{import_chain(failure.chain)} : Strings();
  if (const auto* opened = std::get_if<Opened>(&failure.why)) {
    examiner.judge().judge_problems(opened->process, {module, tolerated_because, evidence});
    return;
  }
  Finding finding =
      explain_import_failure(failure, examiner.hosts().chosen_python(), examiner.root());
  std::ranges::for_each(evidence, [&](const std::string& line) { finding.observe(line); });
  if (!tolerated_because.empty()) {
    finding.severity = Severity::warning;
    finding.observe(tolerated_because);
  }
  examiner.groups().record(module, finding);
}

std::string why_tolerated(const ImportFailure& failure) {
  if (std::holds_alternative<NameTaken>(failure.why)) {
    return "the import succeeds, and gives that file instead of the package";
  }
  return failure.doubtful ? "earlier code may provide it at run time"
                          : "the code catches this, or may not reach it";
}

/// The failure as the loader or Python would tell it.
Findings symptoms_of(Examiner& examiner, const ImportFailure& failure, const std::string& module) {
  FindingGroups groups;
  Examiner apart({.python = examiner.hosts().chosen_python().installation.program},
                 examiner.loader().environment(), examiner.root(), groups);
  record_import_failure(apart, failure, module, "");
  return groups.findings();
}

/// Where a package is at fault, that is the error, and the failure of the loader is its evidence.
Findings findings_in_packages(Examiner& examiner, ImportCauses& causes, const ImportResult& result,
                              const Process& process, const Strings& modules) {
  Findings findings = causes.of(result, process);
  if (!result.failure) {
    return findings;
  }
  if (auto hidden =
          has_error(findings) ? std::nullopt : causes.shadowing(*result.failure, modules)) {
    findings.insert(findings.begin(), std::move(*hidden));
  }
  if (has_error(findings)) {
    for (const Finding& symptom : symptoms_of(examiner, *result.failure, modules.back())) {
      findings.front().observe("so " + symptom.summary);
      break;
    }
  }
  return findings;
}

/// The last of `modules`, after the others.
TargetVerdict examine_import(Examiner& examiner, Importer& importer,
                             std::optional<ImportCauses>& causes, const Strings& modules) {
  const std::string& module = modules.back();
  Process before = importer.process();
  ImportResult result = importer.import(module);
  Process process = importer.process();
  if (causes) {
    causes->open_own_libraries(result, std::move(before), process, examiner.loader());
  }
  const Findings in_packages =
      causes ? findings_in_packages(examiner, *causes, result, process, modules) : Findings();
  const bool is_explained = has_error(in_packages);
  for (const Finding& finding : in_packages) {
    examiner.groups().record_apart(module, finding);
  }
  LoadAttempt attempt{{.path = result.file.empty() ? module : result.file.native(),
                       .kind = TargetVerdict::Kind::module,
                       .loads = !result.failure && !is_explained,
                       .module = module,
                       .host = importer.process().objects[0].path,
                       .opened_first = result.companions},
                      std::move(process),
                      std::nullopt,
                      result.extensions};
  if (is_explained) {
    return examiner.conclude(std::move(attempt), {});
  }
  if (result.failure) {
    record_import_failure(examiner, *result.failure, module, "");
    if (const auto* opened = std::get_if<Opened>(&result.failure->why)) {
      // The extensions that came after it, in a branch that caught its failure, are not in there.
      attempt.process = opened->process;
      std::erase_if(attempt.roots, [&](ObjectId id) { return id >= opened->library.value_or(0); });
      if (opened->library) {
        attempt.roots.push_back(*opened->library);
      }
    }
  }
  for (const auto& failure : result.tolerated) {
    record_import_failure(examiner, *failure, module, why_tolerated(*failure));
  }
  for (const Opened& opened : result.unbound) {
    examiner.judge().judge_problems(
        opened.process,
        {module, "its package opens libraries at run time, and may open this one", {}});
  }
  return examiner.conclude(std::move(attempt), {});
}

}  // namespace

std::vector<TargetVerdict> examine_imports(Examiner& examiner, const WhyQuestion& question) {
  const Strings& modules = question.imports;
  const PythonHost& python = examiner.hosts().chosen_python();
  if (!python.process.loads()) {
    return {examiner.conclude({{python.installation.program}, python.process, 0}, {})};
  }
  if (!python.process.glibc) {
    throw Error(
        format("{} is linked statically, so underpin cannot list its modules; run the import with "
               "`underpin run -- python -c 'import MODULE'`",
               python.installation.program));
  }
  examiner.judge().copies().include(python.installation.site_folders);
  Importer importer(examiner.loader(), python.installation, python.process);
  std::vector<TargetVerdict> verdicts;
  verdicts.reserve(modules.size());
  std::optional<ImportCauses> causes;
  if (examiner.root().is_this_machine()) {
    causes.emplace(question.packages ? question.packages
                                     : std::make_shared<CheckedPackages>(python.installation),
                   examiner.loader().environment());
  }
  for (auto module = modules.begin(); module != modules.end(); ++module) {
    verdicts.push_back(examine_import(examiner, importer, causes, {modules.begin(), module + 1}));
  }
  if (causes) {
    examiner.groups().edit([&](Finding& finding) { causes->offer_package(finding); });
  }
  return verdicts;
}

}  // namespace underpin
