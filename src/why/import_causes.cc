#include "why/import_causes.h"

#include "environments/owners.h"
#include "environments/package_remedies.h"
#include "knowledge/python_packages.h"
#include "python/installed.h"
#include "python/site.h"
#include "supply/variable_changes.h"

namespace underpin {
namespace {

std::string module_in(const fs::path& file) {
  return module_of_path(file.lexically_relative(site_folder_above(file).value_or("/")));
}

/// The names of the files that have a part in a failure of the loader.
Strings names_behind(const Process& process) {
  const Problem* const problem = process.first_failure();
  if (problem == nullptr) {
    return {};
  }
  if (const auto* missing = std::get_if<MissingLibrary>(&problem->what)) {
    return {fs::path(missing->name).filename(),
            fs::path(process.objects[problem->needed_by].path).filename()};
  }
  if (const auto* broken = std::get_if<BrokenFile>(&problem->what)) {
    return {real_path(broken->candidate.path).filename(), broken->name};
  }
  const Object& user = process.objects[problem->needed_by];
  Strings names = {real_path(user.path).filename()};
  for (const Link& link : user.links) {
    if (link.object) {
      names.push_back(real_path(process.objects[*link.object].path).filename());
    }
  }
  return names;
}

Strings names_behind(const ImportFailure& failure) {
  if (const auto* opened = std::get_if<Opened>(&failure.why)) {
    return names_behind(opened->process);
  }
  if (const auto* misfit = std::get_if<ModuleMisfit>(&failure.why)) {
    return {misfit->file.filename()};
  }
  const auto* entry = std::get_if<EntryMissing>(&failure.why);
  return entry == nullptr ? Strings() : Strings{entry->file.filename()};
}

/// One import, as far as it bears on installed packages.
class ImportTrace {
 public:
  ImportTrace(const ImportResult& result, const Process& process) : result_(result) {
    note_objects_of(process);
    if (result.failure) {
      blamed_ = names_behind(*result.failure);
      if (const auto* opened = std::get_if<Opened>(&result.failure->why)) {
        note_objects_of(opened->process);
      }
    }
  }

  bool asks_for(const Strings& modules) const {
    return std::ranges::any_of(
        modules, [&](const std::string& module) { return result_.asked_for.contains(module); });
  }

  bool meets(const PackageFault& fault) const {
    return asks_for(fault.modules) || std::ranges::any_of(fault.files, [&](const fs::path& file) {
             return loaded_.contains(real_path(file));
           });
  }

  bool is_stopped_by(const PackageFault& fault) const {
    if (asks_for(fault.stopped_modules)) {
      return true;
    }
    return std::ranges::any_of(fault.files, [&](const fs::path& file) {
      if (fault.kind == PackageFault::Kind::old_numpy) {
        return asks_for(fault.modules) && loads_for_numpy_1(fault, file);
      }
      return (file.extension() != ".py" && contains(blamed_, file.filename())) ||
             (!has_entry(file) && is_module_file(file) &&
              result_.asked_for.contains(module_in(file)));
    });
  }

 private:
  void note_objects_of(const Process& process) {
    for (const Object& object : process.objects) {
      loaded_.emplace(real_path(object.path), object.file.get());
    }
  }

  static bool is_module_file(const fs::path& file) {
    return file.extension() == ".py" || ExtensionName::parse(file.filename().native());
  }

  bool loads_for_numpy_1(const PackageFault& fault, const fs::path& file) const {
    const auto loaded = loaded_.find(real_path(file));
    return loaded != loaded_.end() && !import_habits_of(fault.modules.front()).survives_numpy &&
           is_built_for_numpy_1(*loaded->second);
  }

  const ImportResult& result_;
  std::map<fs::path, const ElfFile*> loaded_;
  Strings blamed_;
};

/// For a remedy that sets variables, or takes entries out of them.
Environment changed_by(const Remedy& remedy, Environment environment) {
  for (const Exposure& change : std::get<Adjust>(remedy.action).effects.exposures) {
    if (change.mode == Exposure::Mode::remove) {
      environment.remove_path(change.variable, change.text + change.path.native());
    } else {
      environment.set(change.variable, change.text);
    }
  }
  return environment;
}

bool imports_with(const Environment& environment, const fs::path& program, const Strings& modules) {
  const auto python = PythonInstallation::find(program, environment, Root());
  Loader loader(environment);
  Importer importer(loader, python, loader.start(python.program));
  return std::ranges::none_of(modules, [&](const std::string& module) {
    return importer.import(module).failure != nullptr;
  });
}

}  // namespace

void ImportCauses::open_own_libraries(ImportResult& result, Process before, Process& after,
                                      Loader& loader) const {
  for (const ImportHabits& habits : import_habits()) {
    Process& process = habits.opens_first ? before : after;
    const PackageRecord* const package =
        result.asked_for.contains(habits.module) ? inventory_.owner_of(habits.module) : nullptr;
    for (const fs::path& library : package == nullptr ? Paths() : package->binaries()) {
      if (result.failure || !matches_any(habits.opens, library) ||
          modules_that_open({library}, inventory_).empty() || !is_file(library)) {
        continue;
      }
      Opened opened{process};
      opened.library = loader.dlopen(opened.process, library);
      if (opened.process.loads()) {
        process = std::move(opened.process);
      } else if (!open_with_companions(loader, process, library,
                                       libraries_under(package->base / "nvidia", loader.root()))) {
        result.unbound.clear();
        result.failure =
            std::make_shared<ImportFailure>(ImportFailure{{habits.module}, std::move(opened)});
      }
    }
  }
}

Findings ImportCauses::of(const ImportResult& result, const Process& process) const {
  const ImportTrace trace(result, process);
  Findings findings;
  for (PackageFault& fault : judge_packages(
           inventory_, environment_, packages_->damage(),
           [&](const PackageRecord& package) { return trace.asks_for(package.modules); })) {
    if (trace.is_stopped_by(fault)) {
      fault.finding.severity = Severity::error;
    } else if (trace.meets(fault)) {
      fault.finding.severity = Severity::warning;
    } else {
      continue;
    }
    findings.push_back(std::move(fault.finding));
  }
  sort_by_severity(findings);
  return findings;
}

const PackageRecord* ImportCauses::owner_of_library(const std::string& file_name) const {
  for (const PackageRecords* records : {&inventory_.conda_packages(), &inventory_.packages()}) {
    for (const PackageRecord& record : *records) {
      if (std::ranges::any_of(record.files, [&](const ListedFile& file) {
            return file.path.ends_with('/' + file_name);
          })) {
        return &record;
      }
    }
  }
  return nullptr;
}

std::optional<Finding> ImportCauses::hidden_library(const ImportFailure& failure,
                                                    const Strings& modules) const {
  const Process& process = std::get<Opened>(failure.why).process;
  const Strings blamed = names_behind(process);
  for (const Object& object : process.objects) {
    const PackageRecord* const owner =
        object.rule == Rule::library_path && contains(blamed, real_path(object.path).filename())
            ? owner_of_library(object.name)
            : nullptr;
    if (owner == nullptr) {
      continue;
    }
    const fs::path folder = fs::path(object.path).parent_path();
    const Remedy remedy = take_off(
        format("remove {} from LD_LIBRARY_PATH; the packages bring their own libraries", folder),
        "LD_LIBRARY_PATH", folder, environment_);
    if (imports_with(changed_by(remedy, environment_), inventory_.python().program, modules)) {
      Finding finding{Cause::environment_shadowing, object.name, Severity::error,
                      format("LD_LIBRARY_PATH hides the {} of {} behind an incompatible copy",
                             object.name, owner->title())};
      finding.observe(format("the copy that is loaded is {}", real_path(object.path)));
      finding.remedies = {remedy};
      return finding;
    }
  }
  return std::nullopt;
}

std::optional<Finding> ImportCauses::hidden_package(const ImportFailure& failure,
                                                    const Strings& modules) const {
  for (const std::string& module : failure.chain) {
    const PackageRecord* const used = inventory_.owner_of(module);
    const auto hidden =
        used == nullptr ? std::nullopt : hidden_copy_of(*used, inventory_, environment_);
    if (hidden && imports_with(changed_by(hidden->remedy, environment_),
                               inventory_.python().program, modules)) {
      return Finding{.cause = Cause::environment_shadowing,
                     .subject = used->name,
                     .summary = hidden->account + ", and does not load",
                     .remedies = {hidden->remedy}};
    }
  }
  return std::nullopt;
}

std::optional<Finding> ImportCauses::shadowing(const ImportFailure& failure,
                                               const Strings& modules) const {
  if (!std::holds_alternative<Opened>(failure.why)) {
    return std::nullopt;
  }
  const std::optional<Finding> package = hidden_package(failure, modules);
  return package ? package : hidden_library(failure, modules);
}

void ImportCauses::offer_package(Finding& finding) const { offer_owner(finding, inventory_); }

}  // namespace underpin
